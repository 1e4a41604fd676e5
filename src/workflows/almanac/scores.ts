import { groupBy, sum } from '../../base/data/collections';
import { wordSimilarity } from '../../base/words/tokens';
import type { MentalModel } from '../../events/mental-model';
import type { ActionType, Prediction } from '../../events/predictor';
import type { SessionStep } from '../../formats/almanac/session';
import { cellsIn } from '../../metrics/mind/local/stroke';
import { TARGETS, type Target } from '../../metrics/mind/local/targets';
import { accuracyOf } from '../../world/domains/map-task/score';
import { type Case, truthOf } from './cases';

/** A rarer class says too little to count towards macro recall. */
export const MIN_EXAMPLES = 10;

export const METHODS = {
  accuracy: 'The share of labelled actions that were predicted right. No answer counts as wrong.',
  macroRecall: `The mean recall of the classes that have ${MIN_EXAMPLES} examples or more among the actions scored.`,
  message:
    'For each true message, the F1 of the words that the predicted one shares with it; 0 if another action was predicted.',
  drawing:
    'For each true draw, the harmonic mean of the drawing accuracy (3, 2 or 1 of 3 for a cell at distance 0, 1 or 2) of the predicted stroke against the true one and of the reverse; 0 if another action was predicted.',
  rationale: 'For each true rationale, the F1 of the words that the predicted one shares with it.',
  majority: 'Always the commonest label, action and words among the actions scored.',
  previous: "The same person's previous true label and action, or else the commonest.",
} as const;

export const CONTENTS = ['message', 'drawing', 'rationale'] as const;

export type Guess = MentalModel & Pick<Prediction, 'next'>;
/** A case that is absent could not be asked, and is not scored. */
export type Guesses = ReadonlyMap<Case, Guess>;

export type Scores = ReturnType<typeof scoresOf>;
type LabelScore = ReturnType<typeof labelScore>;
type Pair = readonly [SessionStep, Guess];

export function scoresOf(cases: readonly Case[], guesses: Guesses) {
  const pairs = cases.flatMap((one): Pair[] => {
    const guess = guesses.get(one);
    return guess ? [[one.step, guess]] : [];
  });
  const labels = Object.fromEntries(TARGETS.map((target) => [target, labelScore(pairs, target)]));
  const rationales = pairs.flatMap(([step, { rationale = '' }]) =>
    step.labels.rationale ? wordSimilarity(rationale, step.labels.rationale) : [],
  );
  return {
    ...(labels as Record<Target, LabelScore>),
    message: contentScore(pairs, 'message', wordSimilarity),
    drawing: contentScore(pairs, 'draw', strokeSimilarity),
    rationale: similarityOf(rationales),
  };
}

function labelScore(pairs: readonly Pair[], target: Target) {
  const marked = pairs.flatMap(([step, guess]) => {
    const truth = truthOf(step, target);
    const said = target === 'next_action' ? guess.next?.type : guess[target];
    return truth === undefined ? [] : [{ truth, right: Number(said === truth) }];
  });
  const classes = [...groupBy(marked, ({ truth }) => truth)].map(
    ([label, own]) =>
      [label, { recall: mean(own.map(({ right }) => right)) ?? 0, n: own.length }] as const,
  );
  return {
    accuracy: mean(marked.map(({ right }) => right)),
    macroRecall: mean(classes.flatMap(([, { recall, n }]) => (n >= MIN_EXAMPLES ? recall : []))),
    n: marked.length,
    classes: Object.fromEntries(classes),
  };
}

function contentScore(pairs: readonly Pair[], type: ActionType, compare: typeof wordSimilarity) {
  const values = pairs
    .filter(([{ action }]) => action.type === type && action.content)
    .map(([{ action }, { next }]) =>
      next?.type === type ? compare(next.content, action.content) : 0,
    );
  return similarityOf(values);
}

/** One right cell has a perfect accuracy, so the true stroke is also scored against the predicted one. */
export function strokeSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [cellsIn(predicted), cellsIn(truth)];
  const [forward, back] = [accuracyOf(theirs, mine), accuracyOf(mine, theirs)];
  return forward > 0 ? (2 * forward * back) / (forward + back) : 0;
}

function similarityOf(values: readonly number[]) {
  return { similarity: mean(values), n: values.length };
}

function mean(values: readonly number[]): number | null {
  return values.length > 0 ? sum(values, (one) => one) / values.length : null;
}
