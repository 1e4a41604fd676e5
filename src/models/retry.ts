import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { duration } from '../base/text/wording';
import { ModelError, STOP } from './chat-model';

const PAUSES_MS = { faulty: [250, 1000], busy: [250, 500, 1000, 2000, 4000, 8000] };
/** A call that is refused while others get through has only lost a race. It starts afresh, this often. */
const MAX_FRESH_STARTS = 10;
const MAX_WAIT_MS = 300_000;
/** How long a server that is not ready gets, as for loading its model. */
const LOADING_MS = 90_000;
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

/** The SDK's own retries cannot be cancelled and miss bad bodies, so the policy is ours. */
export async function retrying<Result>(
  work: () => Promise<Result>,
  signal: AbortSignal,
  gate: Gate,
): Promise<Result> {
  const tries = { faulty: 0, busy: 0, freshStarts: 0 };
  let notReadySince: number | undefined;
  let { passed } = gate;
  for (;;) {
    try {
      return await gate.pass(work, signal);
    } catch (thrown) {
      if (!(thrown instanceof ModelError)) throw thrown;
      if (thrown.recovery?.type === 'adapted') continue;
      if (thrown.recovery?.type !== 'retry') throw thrown;
      const { afterMs = 0, busy, notReady } = thrown.recovery;
      if (afterMs > MAX_WAIT_MS)
        throw new ModelError(`${thrown.message} It asks for a wait of ${duration(afterMs)}.`, STOP);
      if (busy && gate.passed > passed && tries.freshStarts++ < MAX_FRESH_STARTS) tries.busy = 0;
      passed = gate.passed;
      const kind = busy ? 'busy' : 'faulty';
      let pause = PAUSES_MS[kind][tries[kind]++];
      if (notReady) {
        notReadySince ??= Date.now();
        if (Date.now() - notReadySince >= LOADING_MS) {
          const message = `${thrown.message} It was not ready after ${duration(LOADING_MS)}.`;
          // A server that has answered nothing yet would keep every episode waiting as long.
          throw new ModelError(message, passed === 0 ? STOP : undefined);
        }
        pause ??= PAUSES_MS.busy.at(-1);
      }
      if (pause === undefined) throw thrown;
      if (busy) gate.close(afterMs || pause, thrown.message);
      else await sleep(pause, undefined, { signal });
    }
  }
}
