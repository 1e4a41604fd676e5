import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { SetupError } from '../base/text/setup-error';
import { messageOf } from '../base/text/wording';
import { ensureStore, storeDir } from './paths';

/** A file in the store that only grows. It is made by the first write. */
export class AppendLog {
  #descriptor: number | undefined;
  /** After a write has failed part-way, a later one that got through would be joined to half a line. */
  #failure: SetupError | undefined;

  constructor(
    private readonly suiteDir: string,
    readonly file: string,
  ) {}

  append(lines: string | Buffer): void {
    if (this.#failure) throw this.#failure;
    try {
      if (this.#descriptor === undefined) {
        ensureStore(this.suiteDir);
        mkdirSync(dirname(this.file), { recursive: true });
        this.#descriptor = openSync(this.file, 'a');
      }
      writeFileSync(this.#descriptor, lines);
    } catch (thrown) {
      this.#failure = new SetupError(
        `Cannot store the run in ${storeDir(this.suiteDir)}: ${messageOf(thrown)}`,
      );
      throw this.#failure;
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
