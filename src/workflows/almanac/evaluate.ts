import { groupBy } from '../../base/data/group';
import { predictLocally } from '../../metrics/mind/local/predict';
import type { Weights } from '../../suite/schema/mind';
import { baselinesOf } from './baselines';
import { type Case, type Given, observe } from './cases';
import { type Guesses, type Scores, scoresOf } from './scores';

/** Some actions, and how each predictor and both baselines did on them. */
export interface ScoresBySlice {
  actions: number;
  predictors: Record<string, Scores>;
}

export interface Evaluation extends ScoresBySlice {
  byRole: Record<string, ScoresBySlice>;
  byCondition: Record<string, ScoresBySlice>;
}

export function guessLocally(cases: readonly Case[], given: Given, weights?: Weights): Guesses {
  return new Map(cases.map((one) => [one, predictLocally(observe(one, given), weights)]));
}

export function evaluate(
  cases: readonly Case[],
  guesses: Readonly<Record<string, Guesses>>,
): Evaluation {
  const by = (keyOf: (one: Case) => string) =>
    Object.fromEntries(
      [...groupBy(cases, keyOf)].map(([key, own]) => [key, sliceOf(own, guesses)]),
    );
  return {
    ...sliceOf(cases, guesses),
    byRole: by(({ step }) => step.action.by),
    byCondition: by(({ session: { visible } }) => {
      if (visible === undefined) return 'unknown';
      return visible ? 'visible' : 'not visible';
    }),
  };
}

/** The baselines are the slice's own: a guide's commonest action is never a draw. */
export function sliceOf(
  cases: readonly Case[],
  guesses: Readonly<Record<string, Guesses>>,
): ScoresBySlice {
  const all = Object.entries({ ...guesses, ...baselinesOf(cases) });
  return {
    actions: cases.length,
    predictors: Object.fromEntries(all.map(([name, own]) => [name, scoresOf(cases, own)])),
  };
}
