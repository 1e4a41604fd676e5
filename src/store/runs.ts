import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { child } from '../base/data/json';
import { fits } from '../base/data/shape';
import { SetupError } from '../base/text/setup-error';
import { listOf } from '../base/text/wording';
import { header, type RunHeader } from '../events/header';
import { absorb, emptyRun, type Run } from '../events/run';
import { baselineFile, isId, runFile, runsDir } from './paths';
import { indexFile } from './run-index';
import { demandUnlocked } from './run-lock';
import { claimedHeaderOf, type Opening, StoredRun } from './stored-run';

export const FILES_AT_ONCE = 8;

/** The ids of a suite's stored runs, newest first. */
export async function listRuns(suiteDir: string): Promise<string[]> {
  const names = await readdir(runsDir(suiteDir)).catch(() => []);
  const ids = names.flatMap((name) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? []).sort();
  // A file that was copied or renamed is as old as its header says, and comes after its original.
  const ages = new Map<string, string>();
  for (const id of ids) {
    const age = isId(id) ? `${id}+` : child(await claimedHeaderOf(runFile(suiteDir, id)), 'id');
    ages.set(id, typeof age === 'string' ? age : '');
  }
  return [...ages]
    .sort(([, a], [, b]) => (a < b ? -1 : Number(a > b)))
    .map(([id]) => id)
    .reverse();
}

/** The first line of each run that has a readable one, newest first. */
export async function listHeaders(suiteDir: string): Promise<RunHeader[]> {
  const headers: RunHeader[] = [];
  for (const id of await listRuns(suiteDir)) {
    const stored = await readHeader(runFile(suiteDir, id));
    // A copied file opens by its own name.
    if (stored) headers.push({ ...stored, id });
  }
  return headers;
}

/** Undefined if the file is no run, or cannot be read. */
export async function readHeader(path: string): Promise<RunHeader | undefined> {
  const line = await claimedHeaderOf(path);
  return fits(header, line) ? line : undefined;
}

/** A run with all its conversations. For a large one, `StoredRun` spares the memory. */
export async function readRun(suiteDir: string, id: string): Promise<Run> {
  const stored = new StoredRun(runFile(suiteDir, id));
  const run = emptyRun(await stored.header());
  for await (const event of stored.events()) absorb(run, event);
  return run;
}

/** The file of a run that the user has named: by `last`, by its id or the start of that, or by its path. */
export async function findRun(suiteDir: string, name: string): Promise<string> {
  const ids = await listRuns(suiteDir);
  if (ids.includes(name)) return runFile(suiteDir, name);
  if (name !== 'last' && (await stat(name).catch(() => undefined))?.isFile()) return name;
  const newest = await newestOf(suiteDir, ids);
  const [only, ...more] = ids.filter((id) =>
    name === 'last' ? id === newest : id.startsWith(name),
  );
  if (only && more.length === 0) return runFile(suiteDir, only);
  if (only) throw new SetupError(`"${name}" could be ${listOf([only, ...more], 'or')}.`);
  if (!newest)
    throw new SetupError(`There is no run "${name}": ${runsDir(suiteDir)} holds none.`, {
      remedy: 'name-suite',
    });
  throw new SetupError(
    `There is no run "${name}". The newest is ${newest}, which is also called "last".`,
  );
}

/**
 * A full disk can leave a file with no header, which must not hide the run before it. A run that
 * cannot be opened, such as a later release's, is still the newest.
 */
async function newestOf(suiteDir: string, ids: readonly string[]): Promise<string | undefined> {
  for (const id of ids) if (await claimedHeaderOf(runFile(suiteDir, id))) return id;
  return undefined;
}

/** Keeps each run that has been opened, so that only what is added to it is read again. */
export class StoredRuns {
  readonly #known = new Map<string, StoredRun>();

  open(suiteDir: string, id: string): StoredRun {
    return this.#at(runFile(suiteDir, id));
  }

  /** Newest first. A run that cannot be read is left out, so that it hides no other. */
  async openings(suiteDir: string): Promise<Opening[]> {
    const ids = await listRuns(suiteDir);
    const openings = await pLimit(FILES_AT_ONCE).map(ids, (id) =>
      this.open(suiteDir, id)
        .opening()
        .catch(() => []),
    );
    return openings.flat();
  }

  /** The run that the user has named, in any way that `findRun` knows. */
  async find(suiteDir: string, name = 'last'): Promise<StoredRun> {
    return this.#at(await findRun(suiteDir, name));
  }

  #at(file: string): StoredRun {
    const run = this.#known.get(file) ?? new StoredRun(file);
    this.#known.set(file, run);
    return run;
  }
}

/** The id of the run that the user has pinned for comparisons. It may have been deleted since. */
export async function pinnedRun(suiteDir: string): Promise<string | undefined> {
  return (await readFile(baselineFile(suiteDir), 'utf8').catch(() => '')).trim() || undefined;
}

/** With no id, none is pinned. */
export function pinRun(suiteDir: string, id: string | undefined): Promise<void> {
  const file = baselineFile(suiteDir);
  return id ? writeFile(file, `${id}\n`) : rm(file, { force: true });
}

/** The cache stays, since other runs may draw on it. */
export async function deleteRun(suiteDir: string, id: string): Promise<void> {
  const file = runFile(suiteDir, id);
  demandUnlocked(file);
  await rm(file);
  await rm(indexFile(file), { force: true });
}
