import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { duration } from '../base/text/wording';

/** A wait shorter than this is not worth a word. */
const NOTICEABLE_MS = 1000;

/** All calls to one server pass its gate, so that when it is busy they wait and slow down together. */
export class Gate {
  readonly #limit = pLimit(Number.POSITIVE_INFINITY);
  #opensAt = 0;
  #answered = 0;
  /** How many calls have got through in all. */
  passed = 0;

  constructor(private readonly notify: (message: string) => void = () => {}) {}

  pass<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    return this.#limit(async () => {
      while (Date.now() < this.#opensAt)
        await sleep(this.#opensAt - Date.now(), undefined, { signal });
      const result = await work();
      this.passed++;
      // One more call at a time, for each full round that goes through.
      if (++this.#answered >= this.#limit.concurrency) {
        this.#answered = 0;
        this.#limit.concurrency++;
      }
      return result;
    });
  }

  /** The calls that were under way together are refused together, and halve the pace only once. */
  close(ms: number, cause: string): void {
    const wasOpen = Date.now() >= this.#opensAt;
    const added = Date.now() + ms - Math.max(this.#opensAt, Date.now());
    if (added > 0) this.#opensAt = Date.now() + ms;
    if (added >= NOTICEABLE_MS) this.notify(`${cause} All calls to it wait ${duration(ms)}.`);
    if (!wasOpen) return;
    this.#answered = 0;
    this.#limit.concurrency = Math.ceil(
      Math.min(this.#limit.concurrency, this.#limit.activeCount + 1) / 2,
    );
  }
}
