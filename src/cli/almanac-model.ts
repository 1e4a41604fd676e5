import { SetupError } from '../base/text/setup-error';
import { count } from '../base/text/wording';
import { modelPredictor } from '../metrics/mind/modelled';
import { connect } from '../models/connect';
import { describeModel, type Endpoint } from '../models/endpoints';
import { askPredictor } from '../workflows/almanac/ask';
import { type Case, GIVENS, type Given } from '../workflows/almanac/cases';
import type { Guesses } from '../workflows/almanac/scores';
import { accessOf, cancellably } from './access';
import { printProgress } from './output';

const CALLS_A_LINE = 25;

export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  concurrency?: number;
}

/** Asks the model about each case, once for each thing that it may be given. */
export async function askModel(
  endpoint: Endpoint,
  cases: readonly Case[],
  givens: readonly Given[],
  flags: ModelFlags,
): Promise<{ guesses: Record<string, Guesses>; failures: string[] }> {
  const calls = cases.length * givens.length;
  const predictor = modelPredictor(await connect(endpoint, accessOf(flags)));
  printProgress(`Making ${count(calls, 'call')} to ${describeModel(endpoint)}`);
  const failures: string[] = [];
  let done = 0;
  const onCall = (failure?: string) => {
    if (failure) failures.push(failure);
    if (++done % CALLS_A_LINE === 0) printProgress(`[${done}/${calls}]`);
  };
  const guesses: Record<string, Guesses> = {};
  await cancellably(async (signal) => {
    for (const given of givens)
      guesses[`model${GIVENS[given]}`] = await askPredictor(predictor, cases, given, {
        concurrency: flags.concurrency,
        signal,
        onCall,
      });
  });
  if (failures.length === calls) throw new SetupError(`Every call failed. ${failures[0]}`);
  return { guesses, failures };
}
