import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import { kindOfFile } from '../suite/file-kinds';
import { configIn, ownedFiles, suiteAround } from '../suite/find';

/** The suite that a path belongs to, and the part of its tasks that the path picks out, if any. */
export function locateSuite(path: string | undefined): { dir: string; within?: string } {
  const target = resolve(path ?? '.');
  if (!existsSync(target)) throw new SetupError(`There is no file or folder ${path}.`);
  const dir = suiteAround(target);
  if (!dir)
    throw new SetupError(`There is no rehearse.yaml in or above ${target}. ${adviceAt(target)}`);
  const typed = relative(dir, target).replaceAll(sep, '/');
  const tasks = ownedFiles(dir).filter((file) => kindOfFile(file) === 'task');
  const below = (spell: (name: string) => string) =>
    tasks.find((file) => spell(`${file}/`).startsWith(spell(`${typed}/`)));
  // Windows and macOS find a path in any letter case, and tasks go by the spelling on disk.
  const picked = below(String) ?? below((name) => name.toLowerCase());
  return path && picked ? { dir, within: picked.slice(0, typed.length) } : { dir };
}

function adviceAt(path: string): string {
  const names = statSync(path).isDirectory() ? readdirSync(path) : [];
  const below = names.filter((name) => configIn(join(path, name)));
  return below.length > 0
    ? `Name the suite's folder: ${listOf(below, 'or')}.`
    : '"rehearse init" writes one.';
}
