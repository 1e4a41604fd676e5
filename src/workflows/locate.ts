import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { slashedPath } from '../base/text/paths';
import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import type { Access } from '../models/access';
import { withFlagsOf } from '../models/endpoints';
import { StoredRuns } from '../store/runs';
import { openEpisode, type StoredEpisode } from '../store/stored-episode';
import type { StoredRun } from '../store/stored-run';
import { configIn, kindOfFile, ownedFiles, suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import type { LoadedSuite } from '../suite/suite';

/** The suite that a path belongs to, and the part of its tasks that the path picks out, if any. */
export function locateSuite(path: string | undefined): { dir: string; within?: string } {
  const target = resolve(path ?? '.');
  if (!existsSync(target)) throw new SetupError(`There is no file or folder ${path}.`);
  const dir = suiteAround(target);
  if (!dir)
    throw new SetupError(`There is no rehearse.yaml in or above ${target}. ${adviceAt(target)}`);
  const typed = slashedPath(dir, target);
  const tasks = ownedFiles(dir).filter((file) => kindOfFile(file) === 'task');
  const below = (spell: (name: string) => string) =>
    tasks.find((file) => spell(`${file}/`).startsWith(spell(`${typed}/`)));
  // Windows and macOS find a path in any letter case, and tasks go by the spelling on disk.
  const picked = below(String) ?? below((name) => name.toLowerCase());
  return path && picked ? { dir, within: picked.slice(0, typed.length) } : { dir };
}

/** The folder whose runs are meant. A run that was scored or merged outside any suite lies in the current one. */
export function storeFolder(suite: string | undefined): string {
  return suite ? locateSuite(suite).dir : (suiteAround('.') ?? process.cwd());
}

/** Loads a suite in order to run it, which is to trust it. */
export function openSuite(dir: string, { unsaved, signal }: Access): Promise<LoadedSuite> {
  return loadSuite(dir, { unsaved, trusted: true, signal });
}

/** A stored episode, its suite as that is today, and the way to its run's models. */
export interface Reopened {
  stored: StoredRun;
  original: StoredEpisode;
  loaded: LoadedSuite;
  access: Access;
}

/** `episode` is an episode's id, or its task's. By default it is the first that failed in the last run. */
export async function reopen(
  { dir, run, episode }: { dir: string; run?: string; episode?: string },
  access: Access,
): Promise<Reopened> {
  const stored = await new StoredRuns().find(dir, run);
  const original = await openEpisode(stored, episode);
  const loaded = await openSuite(locateSuite(dir).dir, access);
  const overrides = withFlagsOf(original.header, access.overrides);
  return { stored, original, loaded, access: { ...access, overrides } };
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function adviceAt(path: string): string {
  const names = isFolder(path) ? readdirSync(path) : [];
  const below = names.filter((name) => configIn(join(path, name)));
  return below.length > 0
    ? `Name the suite's folder: ${listOf(below, 'or')}.`
    : '"rehearse init" writes one.';
}
