import { byKey, groupBy, sum } from '../../base/data/collections';
import { showRate } from '../breakdown';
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

const LEVEL = 0.05;
/** With fewer changed tasks, even all one way is too likely by chance. */
export const MIN_TASKS = 6;
/** Standard errors for a test at 5% that finds the change four times in five. */
const MARGIN = 1.96 + 0.84;
const SMALLEST_CHANGE = 0.02;
const USUAL_CHANGE = 0.1;
const MAX_TRIALS = 100;

export function both<From, To>({ before, after }: Both<From>, map: (one: From) => To): Both<To> {
  return { before: map(before), after: map(after) };
}

function mean(values: readonly number[]): number {
  return values.reduce((a, b) => a + b, 0) / values.length;
}

/** The mean of each run's own values. */
export function means(values: readonly Both<number>[]): Both<number> {
  return {
    before: mean(values.map(({ before }) => before)),
    after: mean(values.map(({ after }) => after)),
  };
}

/** Each run's episodes, under all these conditions. */
export function pooled(cells: readonly Both<Summary[]>[]): Both<Summary[]> {
  return {
    before: cells.flatMap(({ before }) => before),
    after: cells.flatMap(({ after }) => after),
  };
}

/** The share of each run's episodes of which something `holds`, each condition counting alike. */
export function sharesOf(
  cells: readonly Both<Summary[]>[],
  holds: (episode: Summary) => boolean,
): Both<number> {
  return means(cells.map((cell) => both(cell, (own) => own.filter(holds).length / own.length)));
}

export function passRateOf(episodes: readonly Summary[]): number {
  return episodes.filter(hasPassed).length / episodes.length;
}

function hasPassed({ digest }: Summary): boolean {
  return digest.verdict === 'passed';
}

/** In the order of the tasks' ids, so that moving a task changes nothing. */
export function pairsOf(runs: Both<readonly Summary[]>): Pair[] {
  const byCell = both(runs, (episodes) => {
    const graded = episodes.filter(({ digest }) => digest.verdict !== 'ungraded');
    return groupBy(graded, ({ digest }) => cellOf(digest));
  });
  const shared = [...byCell.before].flatMap(([cell, before]) => {
    const after = byCell.after.get(cell);
    return after && before[0] ? { task: taskOf(before[0].digest), before, after } : [];
  });
  return [...groupBy(shared, ({ task }) => task)].sort(byKey).map(([task, cells]) => ({
    task,
    cells,
    rate: sharesOf(cells, hasPassed),
  }));
}

export function changeOf({ rate }: Pair): number {
  return rate.after - rate.before;
}

/** Trials of one task are not independent, so each task gives the test one difference. */
export function verdictOf(pairs: readonly Pair[]) {
  const changes = pairs.map(changeOf);
  const p = signFlip(changes);
  return { verdict: p >= LEVEL ? 'unknown' : mean(changes) > 0 ? 'better' : 'worse', p } as const;
}

/** A fixed task now always passes, and a broken one always did. */
export function movementOf(pair: Pair): 'fixed' | 'broken' | 'improved' | 'declined' | undefined {
  const change = changeOf(pair);
  if (Math.abs(change) < 1e-9) return undefined;
  if (change > 0) return pair.rate.after === 1 ? 'fixed' : 'improved';
  return pair.rate.before === 1 ? 'broken' : 'declined';
}

/** Roughly what it would take to tell a change of this size: more tasks, or else more trials. */
export function sampleSizeFor(pairs: readonly Pair[]) {
  const changes = pairs.map(changeOf);
  const tasks = changes.length;
  const seen = mean(changes);
  const change = Math.abs(seen) < SMALLEST_CHANGE ? USUAL_CHANGE : Math.abs(seen);
  const spread = sum(changes, (one) => (one - seen) ** 2) / Math.max(1, tasks - 1);
  const moving = Math.max(change, pairs.filter(movementOf).length / tasks);
  const enough = Math.max((MARGIN / change) ** 2 * spread, MIN_TASKS / moving);
  return {
    change,
    moreTasks: Math.max(1, Math.ceil(enough - 1e-9) - tasks),
    /** For each task and condition. Null if no number would do, or if one trial cannot show that. */
    moreTrials: tasks < MIN_TASKS ? null : trialsFor(pairs, spread, tasks * (change / MARGIN) ** 2),
  };
}

/** More trials shrink only that part of the spread which is noise within a task. */
function trialsFor(pairs: readonly Pair[], spread: number, tolerable: number): number | null {
  const samplesOf = ({ cells }: Pair) => cells.flatMap(({ before, after }) => [before, after]);
  const sizes = pairs.flatMap(samplesOf).map(({ length }) => length);
  const noise = mean(
    pairs.map((pair) => {
      const variances = samplesOf(pair).map(
        (own) => (passRateOf(own) * (1 - passRateOf(own))) / Math.max(1, own.length - 1),
      );
      return (2 * mean(variances)) / pair.cells.length;
    }),
  );
  const room = tolerable - Math.max(0, spread - noise);
  if (noise === 0 || room <= 0) return null;
  const more = Math.max(1, Math.ceil(mean(sizes) * (noise / room - 1)));
  return more <= MAX_TRIALS ? more : null;
}

export function showRates({ before, after }: Both<number>): string {
  return `${showRate({ rate: before })} → ${showRate({ rate: after })}`;
}
