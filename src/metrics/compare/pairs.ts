import { groupBy } from '../../base/data/group';
import { signFlip } from '../significance';
import type { Summary } from '../summary';
import { cellOf, taskOf } from '../totals';

export interface Both<Value> {
  before: Value;
  after: Value;
}

/** A task's graded episodes in two runs, under the conditions that both have. */
export interface Pair {
  task: string;
  cells: Both<Summary[]>[];
  /** Its pass rate, each condition counting alike. */
  rate: Both<number>;
}

export type Direction = 'better' | 'worse' | 'unknown';

const LEVEL = 0.05;

export function both<From, To>({ before, after }: Both<From>, map: (one: From) => To): Both<To> {
  return { before: map(before), after: map(after) };
}

export function mean(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0) / values.length;
}

export function passRateOf(episodes: readonly Summary[]): number {
  return mean(episodes.map(({ digest }) => Number(digest.verdict === 'passed')));
}

/** In the order of the tasks' ids, so that moving a task changes nothing. */
export function pairsOf(runs: Both<readonly Summary[]>): Pair[] {
  const cells = both(runs, (episodes) =>
    groupBy(
      episodes.filter(({ digest }) => digest.verdict !== 'ungraded'),
      ({ digest }) => cellOf(digest),
    ),
  );
  const shared = [...cells.before].flatMap(([cell, before]) => {
    const after = cells.after.get(cell);
    return after && before[0] ? { task: taskOf(before[0].digest), before, after } : [];
  });
  return [...groupBy(shared, ({ task }) => task)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([task, own]) => ({
      task,
      cells: own,
      rate: {
        before: mean(own.map(({ before }) => passRateOf(before))),
        after: mean(own.map(({ after }) => passRateOf(after))),
      },
    }));
}

export function changeOf({ rate }: Pair): number {
  return rate.after - rate.before;
}

/** Trials of one task are not independent, so each task gives the test one difference. */
export function verdictOf(pairs: readonly Pair[]): { verdict: Direction; p: number } {
  const changes = pairs.map(changeOf);
  const p = signFlip(changes);
  return { verdict: p >= LEVEL ? 'unknown' : mean(changes) > 0 ? 'better' : 'worse', p };
}

/** A fixed task now always passes, and a broken one always did. */
export function movementOf(pair: Pair): 'fixed' | 'broken' | 'improved' | 'declined' | undefined {
  const change = changeOf(pair);
  if (Math.abs(change) < 1e-9) return undefined;
  if (change > 0) return pair.rate.after === 1 ? 'fixed' : 'improved';
  return pair.rate.before === 1 ? 'broken' : 'declined';
}
