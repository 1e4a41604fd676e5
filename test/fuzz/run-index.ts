import assert from 'node:assert';
import { mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Ledger } from '../../src/metrics/ledger';
import { indexFile, loadIndex, saveIndex } from '../../src/store/run-index';
import type { Reader } from './reader';
import { fixture } from './samples';

const RUN = fixture('-scored');

/** An index is of a run's file as it was at one time. */
function runIn(dir: string): string {
  const file = join(dir, 'run.jsonl');
  writeFileSync(file, RUN);
  utimesSync(file, 1, 1);
  return file;
}

/** Only a large run gets an index. */
const ENTRIES = new Map(
  Array.from({ length: 200 }, (_, at) => [`c${at}`, { from: at, to: at + 1 }]),
);

function soundIndex(): string {
  const dir = mkdtempSync(join(tmpdir(), 'rehearse fuzz-'));
  const file = runIn(dir);
  saveIndex(file, new Ledger(JSON.parse(RUN.slice(0, RUN.indexOf('\n'))), ENTRIES), RUN.length);
  const index = readFileSync(indexFile(file), 'utf8');
  rmSync(dir, { recursive: true });
  return index;
}

const INDEX = soundIndex();

/** An index is used as it was written, or not at all. */
export const runIndex: Reader = {
  samples: { 'run.index.json': INDEX },
  beside: {},
  read({ dir, text }) {
    const entries = loadIndex(runIn(dir), RUN.length)?.entries;
    assert.deepEqual(entries, text === INDEX ? ENTRIES : undefined);
  },
};
