import { memoize } from '../../base/data/memoize';
import { randomFrom } from '../../base/data/random';
import { SetupError } from '../../base/text/setup-error';
import { readSessions, readWeights } from '../../formats/almanac/read';
import { countSessions, countSources, type Session } from '../../formats/almanac/session';
import { isEarlierLabel, type Signs, signsOf } from '../../metrics/mind/local/signs';
import { choicesOf, TARGETS } from '../../metrics/mind/local/targets';
import { DEFAULT_WEIGHTS } from '../../metrics/mind/local/weights';
import type { Weights } from '../../suite/schema/mind';
import { type Case, casesOf, type Given, observe, truthOf } from './cases';
import { guessLocally, sliceOf } from './evaluate';
import { fit, shuffled } from './fit';
import { writeFiles } from './write';

const MAX_FOLDS = 5;

export interface TrainingRequest {
  /** The file of weights to write. */
  out: string;
  seed?: number;
  /** Overwrites a file that holds something other than weights. */
  force?: boolean;
}

export type Training = ReturnType<typeof train>['training'];

const plainSigns = memoize((one: Case) => signsOf(observe(one, 'none')));
const labelledSigns = memoize((one: Case) => signsOf(observe(one, 'labels')));

/** Fits the local predictor to all the sessions below a folder, and writes its weights. */
export function train(dir: string, { out, seed = 0, force }: TrainingRequest) {
  const { sessions, problems } = readSessions(dir);
  const labelSources = countSources(sessions);
  if (Object.keys(labelSources).length === 0)
    throw new SetupError(
      [`No action at ${dir} has a label, so there is nothing to train on.`, ...problems].join('\n'),
    );
  const cases = casesOf(sessions);
  const text = `${JSON.stringify({ version: 1, weights: fitAll(cases, seed) }, null, 2)}\n`;
  const heldOut = sessions.length > 1 ? validate(cases, foldsOf(sessions, seed), seed) : null;
  const replaced = holdsWeights(out);
  writeFiles(new Map([[out, text]]), force || replaced);
  const counts = { ...countSessions(sessions), actions: cases.length };
  return { training: { ...counts, out, seed, labelSources, heldOut, problems }, replaced };
}

function holdsWeights(file: string): boolean {
  try {
    return Boolean(readWeights(file));
  } catch {
    return false;
  }
}

function foldsOf(sessions: readonly Session[], seed: number): Session[][] {
  const order = shuffled(sessions, randomFrom(seed, 'folds'));
  const size = Math.min(MAX_FOLDS, sessions.length);
  return Array.from({ length: size }, (_, fold) => order.filter((_, at) => at % size === fold));
}

/** Predicts each action with weights that never saw its session. */
function validate(cases: readonly Case[], folds: readonly Session[][], seed: number) {
  const fitted = folds.map((fold) => {
    const held = new Set(fold);
    const seen = cases.filter(({ session }) => !held.has(session));
    const unseen = cases.filter(({ session }) => held.has(session));
    return { unseen, weights: fitAll(seen, seed) };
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
  const isPlain = (sign: string) => !isEarlierLabel(sign);
  const tables = TARGETS.map((target) => {
    const examples = (signsFor: (one: Case) => Signs) =>
      cases.flatMap((one) => {
        const truth = truthOf(one.step, target);
        const choices = choicesOf(target, one.step.action.by);
        // A guide's message is no choice, and counting it would make the follower's seem common.
        const isChoice = truth && choices.length > 1 && choices.includes(truth);
        return isChoice ? { signs: signsFor(one), choices, truth } : [];
      });
    const random = randomFrom(seed, target);
    const plain = fit(examples(plainSigns), DEFAULT_WEIGHTS[target] ?? {}, isPlain, random);
    return [target, fit(examples(labelledSigns), plain, isEarlierLabel, random)];
  });
  return Object.fromEntries(tables);
}
