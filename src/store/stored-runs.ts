import { findRun } from './find-run';
import { runFile } from './paths';
import { StoredRun } from './stored-run';

/** Keeps each run that has been opened, so that only what is added to it is read again. */
export class StoredRuns {
  readonly #known = new Map<string, StoredRun>();

  open(suiteDir: string, id: string): StoredRun {
    return this.#at(runFile(suiteDir, id));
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
