import type { Predictor } from '../../events/mind/predictor';
import { ModelError, Stopped } from '../../models/chat-model';
import { inParallel } from '../../runner/pool';
import { type Case, type Given, observe } from './cases';
import type { Guess, Guesses } from './scores';

export interface AskOptions {
  concurrency?: number;
  signal: AbortSignal;
  /** Hears of each call as it ends, with the reason if it failed. */
  onCall(failure?: string): void;
}

/** A call that fails is the server's fault and not a wrong prediction, so its case is left without a guess. */
export async function askPredictor(
  predictor: Predictor,
  cases: readonly Case[],
  given: Given,
  options: AskOptions,
): Promise<Guesses> {
  const guesses = new Map<Case, Guess>();
  await inParallel(cases, options, async (one, signal) => {
    try {
      signal.throwIfAborted();
      guesses.set(one, await predictor(observe(one, given), signal));
      options.onCall();
    } catch (thrown) {
      if (options.signal.aborted) throw new Stopped('Cancelled, so nothing was scored.');
      if (!(thrown instanceof ModelError) || isFinal(thrown)) throw thrown;
      options.onCall(thrown.message);
    }
  });
  return guesses;
}

function isFinal(error: ModelError): boolean {
  return error instanceof Stopped || error.remedy?.type === 'stop';
}
