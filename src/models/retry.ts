import { setTimeout as sleep } from 'node:timers/promises';
import { type ChatModel, ModelError } from './chat-model';

const PAUSES_MS = [250, 1000];
const LONGEST_WAIT_MS = 60_000;

/** The SDK's own retries cannot be cancelled and miss bad bodies, so the policy is ours. */
export function withRetries(model: ChatModel): ChatModel {
  return {
    complete: (request, options) =>
      retrying(() => model.complete(request, options), options.signal),
  };
}

export async function retrying<Result>(
  work: () => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  for (const pause of PAUSES_MS) {
    try {
      return await work();
    } catch (thrown) {
      const retry = thrown instanceof ModelError ? thrown.retry : undefined;
      const wait = Math.max(retry?.afterMs ?? 0, pause);
      if (!retry || wait > LONGEST_WAIT_MS) throw thrown;
      await sleep(wait, undefined, { signal });
    }
  }
  return work();
}
