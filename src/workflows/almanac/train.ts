import { memoize } from '../../base/data/memoize';
import { randomFrom } from '../../base/data/random';
import type { Session } from '../../formats/almanac/session';
import { isEarlierLabel, type Signs, signsOf } from '../../metrics/mind/local/signs';
import { choicesOf, TARGETS, type Target } from '../../metrics/mind/local/targets';
import { DEFAULT_WEIGHTS } from '../../metrics/mind/local/weights';
import type { Weights } from '../../suite/schema/mind';
import { type Case, casesOf, type Given, observe, truthOf } from './cases';
import { guessLocally, type ScoresBySlice, sliceOf } from './evaluate';
import { type Example, fit, shuffled } from './fit';

const MAX_FOLDS = 5;

export interface Training {
  /** Fitted to all the sessions. */
  weights: Weights;
  /** Each action as predicted by weights that never saw its session. Null if there is only one session. */
  heldOut: (ScoresBySlice & { folds: string[][] }) | null;
}

const plainSigns = memoize((one: Case) => signsOf(observe(one, 'none')));
const labelledSigns = memoize((one: Case) => signsOf(observe(one, 'labels')));

export function train(sessions: readonly Session[], seed: number): Training {
  const cases = casesOf(sessions);
  return {
    weights: fitAll(cases, seed),
    heldOut: sessions.length > 1 ? validate(cases, foldsOf(sessions, seed), seed) : null,
  };
}

function foldsOf(sessions: readonly Session[], seed: number): Session[][] {
  const order = shuffled(sessions, randomFrom(seed, 'folds'));
  const size = Math.min(MAX_FOLDS, sessions.length);
  return Array.from({ length: size }, (_, fold) => order.filter((_, at) => at % size === fold));
}

function validate(
  cases: readonly Case[],
  folds: readonly Session[][],
  seed: number,
): Training['heldOut'] {
  const fitted = folds.map((fold) => {
    const held = new Set(fold);
    return {
      unseen: cases.filter(({ session }) => held.has(session)),
      weights: fitAll(
        cases.filter(({ session }) => !held.has(session)),
        seed,
      ),
    };
  });
  const trained = (given: Given) =>
    new Map(fitted.flatMap(({ unseen, weights }) => [...guessLocally(unseen, given, weights)]));
  const slice = sliceOf(cases, {
    trained: trained('none'),
    defaults: guessLocally(cases, 'none'),
    'trained+labels': trained('labels'),
    'defaults+labels': guessLocally(cases, 'labels'),
  });
  return { folds: folds.map((fold) => fold.map(({ id }) => id)), ...slice };
}

/** An episode has no earlier labels, so the other signs are fitted without them first, and then held still. */
function fitAll(cases: readonly Case[], seed: number): Weights {
  const tables = TARGETS.map((target) => {
    const random = randomFrom(seed, target);
    const start = DEFAULT_WEIGHTS[target] ?? {};
    const plain = fit(
      examplesOf(cases, target, plainSigns),
      start,
      (sign) => !isEarlierLabel(sign),
      random,
    );
    return [target, fit(examplesOf(cases, target, labelledSigns), plain, isEarlierLabel, random)];
  });
  return Object.fromEntries(tables);
}

function examplesOf(
  cases: readonly Case[],
  target: Target,
  signsFor: (one: Case) => Signs,
): Example[] {
  return cases.flatMap((one) => {
    const truth = truthOf(one.step, target);
    const choices = choicesOf(target, one.step.action.by);
    // A guide's message is no choice, and counting it would make the follower's seem common.
    return truth && choices.length > 1 && choices.includes(truth)
      ? [{ signs: signsFor(one), choices, truth }]
      : [];
  });
}
