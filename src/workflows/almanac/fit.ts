import { groupBy } from '../../base/data/collections';
import type { Random } from '../../base/data/random';
import type { Signs } from '../../metrics/mind/local/signs';
import { softmax } from '../../metrics/mind/local/targets';
import type { Weights } from '../../suite/schema/mind';
import { MIN_EXAMPLES } from './scores';

type Table = Weights[string];

interface Example {
  signs: Signs;
  choices: readonly string[];
  truth: string;
}

const EPOCHS = 12;
const BATCH = 16;
const RATE = 0.3;
/** How hard a weight is drawn back to where it began. Neighbouring labels are nearly copies, so the data says less than its size suggests. */
const PULL = 4;

/** An example whose labels and signs have become places in one flat list of weights. */
interface Row {
  signs: number[];
  strengths: number[];
  choices: number[];
  truth: number;
  share: number;
}

/** Class-balanced softmax regression by AdaGrad. It starts from `start`, and moves only the signs that are `free`. */
export function fit(
  examples: readonly Example[],
  start: Table,
  free: (sign: string) => boolean,
  random: Random,
): Table {
  const labels = Object.keys(start);
  const names = new Set(Object.values(start).flatMap((weights) => Object.keys(weights)));
  for (const example of examples) for (const sign of example.signs.keys()) names.add(sign);
  const signs = [...names].sort();
  const origin = Float64Array.from(
    labels.flatMap((label) => signs.map((sign) => start[label]?.[sign] ?? 0)),
  );
  const movable = labels.flatMap(() => signs.map(free));
  const weights = descend(rowsOf(examples, labels, signs), origin, movable, random);
  const ofLabel = (row: number) =>
    signs
      .map((sign, at) => [sign, Number(weights[row * signs.length + at]?.toFixed(3))] as const)
      .filter(([, weight]) => weight !== 0);
  return Object.fromEntries(labels.map((label, row) => [label, Object.fromEntries(ofLabel(row))]));
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Every class weighs the same in all, but a handful of examples may not pass for a whole class. */
function rowsOf(
  examples: readonly Example[],
  labels: readonly string[],
  signs: readonly string[],
): Row[] {
  const places = new Map(signs.map((sign, at) => [sign, at]));
  const startOf = (label: string) => labels.indexOf(label) * signs.length;
  const classes = groupBy(examples, ({ truth }) => truth);
  return [...classes].flatMap(([truth, own]) =>
    own.map((example) => ({
      signs: [...example.signs.keys()].map((sign) => places.get(sign) as number),
      strengths: [...example.signs.values()],
      choices: example.choices.map(startOf),
      truth: startOf(truth),
      share: examples.length / classes.size / Math.max(own.length, MIN_EXAMPLES),
    })),
  );
}

function descend(
  rows: readonly Row[],
  origin: Float64Array,
  movable: readonly boolean[],
  random: Random,
): Float64Array {
  const weights = origin.slice();
  const squares = new Float64Array(origin.length).fill(1);
  const slopes = new Float64Array(origin.length);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const order = shuffled(rows, random);
    for (let from = 0; from < order.length; from += BATCH) {
      const batch = order.slice(from, from + BATCH);
      slopes.fill(0);
      for (const row of batch) addSlopes(slopes, row, weights);
      const pull = (PULL * batch.length) / rows.length;
      for (let at = 0; at < weights.length; at++) {
        if (!movable[at]) continue;
        const weight = weights[at] as number;
        const slope = (slopes[at] as number) + pull * (weight - (origin[at] as number));
        squares[at] = (squares[at] as number) + slope * slope;
        weights[at] = weight - (RATE * slope) / Math.sqrt(squares[at] as number);
      }
    }
  }
  return weights;
}

function addSlopes(
  slopes: Float64Array,
  { signs, strengths, choices, truth, share }: Row,
  weights: Float64Array,
): void {
  const scoreAt = (start: number) =>
    signs.reduce(
      (sum, sign, at) => sum + (weights[start + sign] as number) * (strengths[at] as number),
      0,
    );
  for (const [choice, chance] of softmax(choices.map(scoreAt)).entries()) {
    const start = choices[choice] as number;
    const miss = share * (chance - Number(start === truth));
    for (let at = 0; at < signs.length; at++) {
      const place = start + (signs[at] as number);
      slopes[place] = (slopes[place] as number) + miss * (strengths[at] as number);
    }
  }
}
