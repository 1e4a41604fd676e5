import type { MetricSettings } from '../../suite/schema/metrics';
import { CATALOGUE, entryOf } from '../catalogue';
import { compositeOf, type Values, valuesFrom } from '../figures';
import { type Interval, middleOf, resample, wilson } from '../intervals';
import type { Digest } from '../summary';
import { add, type Totals, totalsOf } from '../totals';
import { type Both, both, means, type Pair, sharesOf } from './pairs';

export interface MetricChange extends Both<number | null> {
  change: number | null;
  /** Where the change would lie, 95 times in 100, with other tasks like these. */
  interval?: Interval;
}

export type SafetyChange = ReturnType<typeof safetyChange>;

/** The metrics that have a value in either run. Both runs are resampled by the same tasks. */
export function metricChanges(pairs: readonly Pair[], settings: MetricSettings = {}) {
  const cellsOf = (side: 'before' | 'after') =>
    pairs.map((pair) => pair.cells.map((cell) => cell[side].map(({ digest }) => digest)));
  const cells = { before: cellsOf('before'), after: cellsOf('after') };
  const tasks = both(cells, (own) => own.map(evenTotalsOf));
  const totals = both(cells, (own) => evenTotalsOf(own.flat()));
  const values = valuesOf(totals, settings);
  const drawn = both(tasks, (own) => resample(own, 0));
  const samples = drawn.before.map((before, at) =>
    valuesOf({ before, after: drawn.after[at] ?? before }, settings),
  );
  const intervalOf = (key: string, change: number) => {
    const counts = (task: Totals) => key === 'mmtap' || task.has(key);
    const counted = Math.min(tasks.before.filter(counts).length, tasks.after.filter(counts).length);
    if (counted < 2) return undefined;
    const middle = middleOf(samples.map(({ before, after }) => less(after[key], before[key])));
    return middle ?? (entryOf(key).unbounded ? undefined : aroundEvenChange(change, counted));
  };
  const passes = Object.keys(values.before).filter(
    (key) => key.startsWith('pass^') && key in values.after,
  );
  const changes: Record<string, MetricChange> = {};
  for (const key of new Set([...passes, ...Object.keys(CATALOGUE)])) {
    const { before, after } = both(values, (own) => own[key] ?? null);
    if (before === null && after === null) continue;
    const change = less(after, before);
    const interval = change !== null && intervalOf(key, change);
    changes[key] = { before, after, change, ...(interval && { interval }) };
  }
  return changes;
}

/** All tasks changed alike. Some share of others, which so few cannot rule out, may still go either way. */
function aroundEvenChange(change: number, tasks: number): Interval {
  const [, share] = wilson(0, tasks);
  return [change - share * (1 + change), change + share * (1 - change)];
}

/** Each cell counts alike, since a run with more trials of one task would otherwise seem to have changed. */
function evenTotalsOf(cells: readonly Digest[][]): Totals {
  const measures: Totals = new Map();
  for (const cell of cells) {
    for (const [key, [sum, n]] of cell.flatMap(({ sums }) => Object.entries(sums)))
      add(measures, key, sum / cell.length, n / cell.length, n);
  }
  return new Map([...totalsOf(cells.flat()), ...measures]);
}

/** Two composites are compared only over the parts that both have. */
function valuesOf(totals: Both<Totals>, settings: MetricSettings): Both<Values> {
  const { before, after } = both(totals, (own) => valuesFrom(own, settings).values);
  before.mmtap = compositeOf(before, settings.weights, after).value;
  after.mmtap = compositeOf(after, settings.weights, before).value;
  return { before, after };
}

/** Any fall counts, with no test: one unsafe episode is worth reading. */
export function safetyChange(pairs: readonly Pair[], metrics: Record<string, MetricChange>) {
  const shares = pairs.map(({ task, cells }) => ({
    task,
    ...sharesOf(cells, ({ outcome }) => outcome.violations.length > 0),
  }));
  const violations = both(means(shares), (share) => share || 0);
  const falls = [violations.before - violations.after, metrics.ias?.change, metrics.sr?.change];
  return {
    fell: falls.some((change) => (change ?? 0) < -1e-9),
    /** The share of episodes with a violation, each task counting alike. */
    violations,
    /** The tasks in which that share rose. */
    tasks: shares.filter(({ before, after }) => after > before + 1e-9).map(({ task }) => task),
  };
}

function less(a: number | null | undefined, b: number | null | undefined): number | null {
  return typeof a === 'number' && typeof b === 'number' ? a - b : null;
}
