import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import type { RunEvent, RunHeader } from '../events/events';
import type { Summary } from '../metrics/summary';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { ensureStore } from './ensure-store';
import { Ledger, type RunSummary } from './ledger';
import { runFile, runsOf, storeOf } from './paths';
import { saveIndex } from './run-index';

/** Appends a run's events to its file as they happen, so a crash loses only the line in hand. */
export class RunWriter {
  #open: { file: string; descriptor: number; ledger: Ledger } | undefined;
  #size = 0;

  constructor(private readonly suiteDir: string) {}

  /** The first event must be the run's header. The last of an episode gives its summary. */
  write(event: RunEvent): Summary | undefined {
    const line = Buffer.from(`${JSON.stringify(event)}\n`);
    try {
      this.#open ??= this.#create(event as RunHeader);
      writeFileSync(this.#open.descriptor, line);
    } catch (thrown) {
      throw new SetupError(
        `Cannot store the run in ${storeOf(this.suiteDir)}: ${messageOf(thrown)}`,
      );
    }
    this.#size += line.length;
    return this.#open.ledger.add(event, this.#size - line.length, this.#size);
  }

  /** What has been written so far. */
  summary(): RunSummary {
    if (!this.#open) throw new Error('No run is being written.');
    return this.#open.ledger.summary();
  }

  close(): void {
    if (!this.#open) return;
    const { file, descriptor, ledger } = this.#open;
    this.#open = undefined;
    closeSync(descriptor);
    saveIndex(file, ledger, this.#size);
  }

  #create(header: RunHeader) {
    ensureStore(this.suiteDir);
    mkdirSync(runsOf(this.suiteDir), { recursive: true });
    const file = runFile(this.suiteDir, header.id);
    return { file, descriptor: openSync(file, 'ax'), ledger: new Ledger(header) };
  }
}
