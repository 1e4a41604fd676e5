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
/** Many calls fail alike, so the same try and wait is told only once in this long. */
const QUIET_MS = 60_000;

/** All calls to one server pass its gate, so that when it is busy they wait and slow down together. */
export class Gate {
  readonly #limit = pLimit(Number.POSITIVE_INFINITY);
  readonly #toldAt = new Map<string, number>();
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
  close(ms: number): void {
    const wasOpen = Date.now() >= this.#opensAt;
    this.#opensAt = Math.max(this.#opensAt, Date.now() + ms);
    if (!wasOpen) return;
    this.#answered = 0;
    this.#limit.concurrency = Math.ceil(
      Math.min(this.#limit.concurrency, this.#limit.activeCount + 1) / 2,
    );
  }

  /** A cause may hold a request's id, so only `next` tells whether a notice is new. */
  tell(cause: string, next: string): void {
    if (Date.now() < (this.#toldAt.get(next) ?? -QUIET_MS) + QUIET_MS) return;
    this.#toldAt.set(next, Date.now());
    this.notify(`${cause} ${next}`);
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
      const waitMs = (busy && afterMs) || pause;
      const wait = waitMs < 1000 ? 'under 1 s' : duration(waitMs);
      // A server that is not ready is given a time, and not a number of tries.
      const limit = notReady
        ? `as many as fit in ${duration(LOADING_MS)}`
        : PAUSES_MS[kind].length + 1;
      const next = `${tries[kind] + 1} of ${limit}`;
      gate.tell(
        thrown.message,
        busy
          ? `All calls to it wait ${wait}. Then comes try ${next}.`
          : `Try ${next} starts in ${wait}.`,
      );
      if (busy) gate.close(waitMs);
      else await sleep(pause, undefined, { signal });
    }
  }
}
