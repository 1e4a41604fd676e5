import { readdir } from 'node:fs/promises';
import { child } from '../base/data/json';
import { fits } from '../base/data/shape';
import { header, type RunHeader } from '../events/header';
import { absorb, emptyRun, type Run } from '../events/run';
import { isId } from './ids';
import { runFile, runsOf } from './paths';
import { claimedHeaderOf, StoredRun } from './stored-run';

/** The ids of a suite's stored runs, newest first. */
export async function listRuns(suiteDir: string): Promise<string[]> {
  const names = await readdir(runsOf(suiteDir)).catch(() => []);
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
