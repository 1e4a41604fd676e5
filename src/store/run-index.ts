// A large run has its summaries beside it, so that it opens without being read. They can be deleted.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { version } from '../../package.json';
import type { RunHeader } from '../events/events';
import { type Entry, Ledger } from './ledger';

const FEWEST_EPISODES = 200;

const BATCH = 100;

/** The first line. */
interface Head {
  stamp: string;
  header: RunHeader;
  episodes: number;
}

/** A run's file may have been given any name, and its index must never take that same one. */
export function indexOf(runFile: string): string {
  return `${runFile.replace(/\.jsonl$/, '')}.index.json`;
}

/** `size` is how much of the run the ledger has seen. Failing to save loses nothing but time. */
export function saveIndex(runFile: string, ledger: Ledger, size: number): void {
  if (!ledger.isSettled || ledger.entries.size < FEWEST_EPISODES) return;
  const draft = `${indexOf(runFile)}.${process.pid}`;
  try {
    const head: Head = {
      stamp: stampOf(runFile, size),
      header: ledger.header,
      episodes: ledger.entries.size,
    };
    writeFileSync(draft, JSON.stringify(head));
    // A line for each batch, so that the whole is never one string in memory.
    const entries = [...ledger.entries];
    for (let at = 0; at < entries.length; at += BATCH)
      appendFileSync(draft, `\n${JSON.stringify(entries.slice(at, at + BATCH))}`);
    renameSync(draft, indexOf(runFile));
  } catch {
    rmSync(draft, { force: true });
  }
}

export function loadIndex(runFile: string, size: number): Ledger | undefined {
  try {
    const [head = '', ...batches] = readFileSync(indexOf(runFile), 'utf8').split('\n');
    const { stamp, header, episodes }: Head = JSON.parse(head);
    if (stamp !== stampOf(runFile, size)) return undefined;
    const entries = new Map(batches.flatMap((batch): [string, Entry][] => JSON.parse(batch)));
    return entries.size === episodes ? new Ledger(header, entries) : undefined;
  } catch {
    return undefined;
  }
}

/** Another release may read the same events otherwise. */
function stampOf(runFile: string, size: number): string {
  return `${version} ${size} ${statSync(runFile).mtimeMs}`;
}
