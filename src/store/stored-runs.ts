import { runFile } from './paths';
import { StoredRun } from './stored-run';

/** Keeps each run that has been opened, so that only what is added to it is read again. */
export class StoredRuns {
  readonly #known = new Map<string, StoredRun>();

  open(suiteDir: string, id: string): StoredRun {
    const file = runFile(suiteDir, id);
    const run = this.#known.get(file) ?? new StoredRun(file);
    this.#known.set(file, run);
    return run;
  }
}
