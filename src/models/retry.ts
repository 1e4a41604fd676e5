import { setTimeout as sleep } from 'node:timers/promises';
import { duration } from '../base/text/wording';
import { ModelError, STOP } from './chat-model';
import type { Gate } from './gate';

const PAUSES_MS = { faulty: [250, 1000], busy: [250, 500, 1000, 2000, 4000, 8000] };
/** A call that is refused while others get through has only lost a race. It starts afresh, this often. */
const MAX_FRESH_STARTS = 10;
const MAX_WAIT_MS = 300_000;
/** How long a server that is not ready gets, as for loading its model. */
const LOADING_MS = 90_000;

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
      if (thrown instanceof ModelError && thrown.remedy?.type === 'adapted') continue;
      if (!(thrown instanceof ModelError) || thrown.remedy?.type !== 'retry') throw thrown;
      const { afterMs = 0, busy, notReady } = thrown.remedy;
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
