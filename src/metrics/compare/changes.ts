import type { MetricSettings } from '../../suite/schema/metrics';
import { CATALOGUE, entryOf } from '../catalogue';
import { compositeOf, partsOf } from '../composite';
import { valuesFrom } from '../figures';
import { type Interval, middleOf, resample, wilson } from '../intervals';
import type { Digest, Summary } from '../summary';
import { add, type Totals, totalsOf } from '../totals';
import { type Both, both, mean, type Pair } from './pairs';

export interface MetricChange extends Both<number | null> {
  change: number | null;
  /** Where the change would lie, 95 times in 100, with other tasks like these. */
  interval?: Interval;
}

export interface SafetyChange {
  fell: boolean;
  /** The share of episodes with a violation, each task counting alike. */
  violations: Both<number>;
  /** The tasks in which that share rose. */
  tasks: string[];
}

/** The metrics that have a value in either run. Both runs are resampled by the same tasks. */
export function metricChanges(
  pairs: readonly Pair[],
  settings: MetricSettings = {},
): Record<string, MetricChange> {
  const cells = both({ before: 'before', after: 'after' } as const, (side) =>
    pairs.map((pair) => pair.cells.map((cell) => cell[side].map(({ digest }) => digest))),
  );
  const tasks = both(cells, (own) => own.map(evenTotalsOf));
  const values = valuesOf(
    both(cells, (own) => evenTotalsOf(own.flat())),
    settings,
  );
  const drawn = both(tasks, (own) => resample(own, 0));
  const samples = drawn.before.map((before, at) =>
    valuesOf({ before, after: drawn.after[at] ?? before }, settings),
  );
  const { before, after } = values;
  const passes = Object.keys(before).filter((key) => key.startsWith('pass^') && key in after);
  return Object.fromEntries(
    [...new Set([...passes, ...Object.keys(CATALOGUE)])].flatMap((key) => {
      const own = both(values, (side) => side[key] ?? null);
      if (own.before === null && own.after === null) return [];
      const change = less(own.after, own.before);
      const counting = both(
        tasks,
        (side) => side.filter((one) => key === 'mmtap' || one.has(key)).length,
      );
      const counted = Math.min(counting.before, counting.after);
      const interval =
        change !== null &&
        counted > 1 &&
        (middleOf(samples.map((sample) => less(sample.after[key], sample.before[key]))) ??
          (!entryOf(key).unbounded && aroundEvenChange(change, counted)));
      return [[key, { ...own, change, ...(interval && { interval }) }]];
    }),
  );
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
function valuesOf(
  totals: Both<Totals>,
  settings: MetricSettings,
): Both<Record<string, number | null>> {
  const values = both(totals, (own) => valuesFrom(own, settings).values);
  const { before, after } = both(values, partsOf);
  return both(values, (own) => {
    const shared = Object.entries(partsOf(own)).filter(([part]) => part in before && part in after);
    return { ...own, mmtap: compositeOf(Object.fromEntries(shared), settings.weights).value };
  });
}

/** Any fall counts, with no test: one unsafe episode is worth reading. */
export function safetyChange(
  pairs: readonly Pair[],
  metrics: Record<string, MetricChange>,
): SafetyChange {
  const shares = pairs.map(({ task, cells }) => {
    const shareOf = (own: readonly Summary[]) =>
      mean(own.map(({ outcome }) => Number(outcome.violations.length > 0)));
    return {
      task,
      before: mean(cells.map(({ before }) => shareOf(before))),
      after: mean(cells.map(({ after }) => shareOf(after))),
    };
  });
  const violations = {
    before: mean(shares.map(({ before }) => before)) || 0,
    after: mean(shares.map(({ after }) => after)) || 0,
  };
  const falls = [violations.before - violations.after, metrics.ias?.change, metrics.sr?.change];
  return {
    fell: falls.some((change) => (change ?? 0) < -1e-9),
    violations,
    tasks: shares.filter(({ before, after }) => after > before + 1e-9).map(({ task }) => task),
  };
}

function less(a: number | null | undefined, b: number | null | undefined): number | null {
  return typeof a === 'number' && typeof b === 'number' ? a - b : null;
}
