import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { RunEvent } from '../events/events';
import { SetupError } from '../text/setup-error';
import { messageOf } from '../text/wording';
import { runFile, storeOf } from './paths';

/** Appends a run's events to its file as they happen, so a crash loses only the line in hand. */
export class RunWriter {
  #descriptor: number | undefined;

  constructor(private readonly suiteDir: string) {}

  /** The first event must be the run's header. */
  write(event: RunEvent): void {
    try {
      if (event.type === 'run') this.#descriptor = this.#create(event.id);
      if (this.#descriptor !== undefined)
        writeFileSync(this.#descriptor, `${JSON.stringify(event)}\n`);
    } catch (thrown) {
      throw new SetupError(
        `Cannot store the run in ${storeOf(this.suiteDir)}: ${messageOf(thrown)}`,
      );
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #create(id: string): number {
    const file = runFile(this.suiteDir, id);
    mkdirSync(dirname(file), { recursive: true });
    const ignore = join(storeOf(this.suiteDir), '.gitignore');
    if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
    return openSync(file, 'ax');
  }
}
