// A large run has its summaries beside it, so that it opens without being read. They can be deleted.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { version } from '../../package.json';
import type { RunHeader } from '../events/events';
import { type Entry, Ledger } from './ledger';

const FEWEST_EPISODES = 200;

interface Index {
  stamp: string;
  header: RunHeader;
  entries: [string, Entry][];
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
    const index: Index = {
      stamp: stampOf(runFile, size),
      header: ledger.header,
      entries: [...ledger.entries],
    };
    writeFileSync(draft, JSON.stringify(index));
    renameSync(draft, indexOf(runFile));
  } catch {
    rmSync(draft, { force: true });
  }
}

export function loadIndex(runFile: string, size: number): Ledger | undefined {
  try {
    const { stamp, header, entries }: Index = JSON.parse(readFileSync(indexOf(runFile), 'utf8'));
    return stamp === stampOf(runFile, size) ? new Ledger(header, new Map(entries)) : undefined;
  } catch {
    return undefined;
  }
}

/** Another release may read the same events otherwise. */
function stampOf(runFile: string, size: number): string {
  return `${version} ${size} ${statSync(runFile).mtimeMs}`;
}
