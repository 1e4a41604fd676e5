// A large run has its summaries beside it, so that it opens without being read. They can be deleted.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { version } from '../../package.json';
import { FORMAT_VERSION } from '../events/events';
import { type Entry, Ledger } from '../metrics/ledger';
import { withParts } from '../metrics/summary-parts';

const MIN_EPISODES = 200;
const BATCH = 100;

/** The first line. */
type Head = Pick<Ledger, 'header' | 'budget'> & { stamp: string };

/** Each later line: the parts of summaries that are new, and entries that name theirs by number. */
type Batch = [parts: unknown[], entries: [string, Entry][]];

/** A run's file may have been given any name, and its index must never take that same one. */
export function indexFile(runFile: string): string {
  return `${runFile.replace(/\.jsonl$/, '')}.index.json`;
}

/** `size` is how much of the run the ledger has seen. Failing to save loses nothing but time. */
export function saveIndex(runFile: string, ledger: Ledger, size: number): void {
  if (!ledger.isSettled || ledger.entries.size < MIN_EPISODES) return;
  const draft = `${indexFile(runFile)}.${process.pid}`;
  try {
    const { header, budget } = ledger;
    const head: Head = { stamp: stampOf(runFile, size), header, budget };
    const hash = createHash('sha1');
    const write = (value: unknown) => {
      const line = `${JSON.stringify(value)}\n`;
      hash.update(line);
      appendFileSync(draft, line);
    };
    writeFileSync(draft, '');
    write(head);
    // A line for each batch, so that the whole is never one string in memory.
    const entries = [...ledger.entries];
    const places = new Map<unknown, number>();
    for (let at = 0; at < entries.length; at += BATCH) {
      const parts: unknown[] = [];
      const refer = (part: unknown) => {
        if (!places.has(part) && parts.push(part)) places.set(part, places.size);
        return { at: places.get(part) };
      };
      const batch = entries.slice(at, at + BATCH).map((one) => swapped(one, refer));
      write([parts, batch] satisfies Batch);
    }
    // Summaries are taken on trust, so a checksum must tell if the file was changed or cut.
    appendFileSync(draft, hash.digest('hex'));
    renameSync(draft, indexFile(runFile));
  } catch {
    rmSync(draft, { force: true });
  }
}

export function loadIndex(runFile: string, size: number): Ledger | undefined {
  try {
    const bytes = readFileSync(indexFile(runFile));
    const end = bytes.lastIndexOf('\n');
    const checksum = createHash('sha1')
      .update(bytes.subarray(0, end + 1))
      .digest('hex');
    if (checksum !== bytes.toString('utf8', end + 1)) return undefined;
    const [head = '', ...batches] = bytes.toString('utf8', 0, end).split('\n');
    const { stamp, header, budget }: Head = JSON.parse(head);
    if (stamp !== stampOf(runFile, size)) return undefined;
    const known: unknown[] = [];
    const entries = batches.flatMap((line) => {
      const [parts, batch]: Batch = JSON.parse(line);
      for (const part of parts) known.push(part);
      return batch.map((one) => swapped(one, (place) => known[(place as { at: number }).at]));
    });
    return new Ledger(header, new Map(entries), budget);
  } catch {
    return undefined;
  }
}

function swapped([id, entry]: [string, Entry], swap: (part: unknown) => unknown): [string, Entry] {
  return [id, entry.summary ? { ...entry, summary: withParts(entry.summary, swap) } : entry];
}

/** Another release may read the same events otherwise. */
function stampOf(runFile: string, size: number): string {
  return `${version} ${FORMAT_VERSION} ${size} ${statSync(runFile).mtimeMs}`;
}
