import { CATALOGUE } from '../metrics/catalogue';
import { valuesFrom } from '../metrics/figures';
import { middleOf, resample } from '../metrics/intervals';
import type { Summary } from '../metrics/summary';
import { totalsOf } from '../metrics/totals';
import type { MetricSettings } from '../suite/schema/metrics';
import { type Both, both, mean, type Pair } from './pairs';

export interface MetricChange extends Both<number | null> {
  change: number | null;
  /** Where the change would lie, 95 times in 100, with other tasks like these. */
  interval?: readonly [low: number, high: number];
}

export interface SafetyChange {
  fell: boolean;
  /** The share of episodes with a violation, each task counting alike. */
  violations: Both<number>;
  /** The tasks in which that share rose. */
  tasks: string[];
}

function episodesOf({ cells }: Pair): Both<Summary[]> {
  return {
    before: cells.flatMap(({ before }) => before),
    after: cells.flatMap(({ after }) => after),
  };
}

/** The metrics that have a value in either run. Both runs are resampled by the same tasks. */
export function metricChanges(
  pairs: readonly Pair[],
  settings: MetricSettings = {},
): Record<string, MetricChange> {
  const episodes = pairs.map(episodesOf);
  const sides = both({ before: 'before', after: 'after' } as const, (side) => {
    const digests = episodes.map((own) => own[side].map(({ digest }) => digest));
    const tasks = digests.map(totalsOf);
    return {
      tasks,
      values: valuesFrom(totalsOf(digests.flat()), settings).values,
      samples: resample(tasks, 0).map((totals) => valuesFrom(totals, settings).values),
    };
  });
  const { before, after } = sides;
  const passes = Object.keys(before.values).filter(
    (key) => key.startsWith('pass^') && key in after.values,
  );
  const keys = new Set([...passes, ...Object.keys(CATALOGUE)]);
  return Object.fromEntries(
    [...keys].flatMap((key) => {
      const values = both(sides, (side) => side.values[key] ?? null);
      if (values.before === null && values.after === null) return [];
      const change = less(values.after, values.before);
      const counting = (side: typeof before) =>
        side.tasks.filter((one) => key === 'mmtap' || one.has(key)).length;
      const interval =
        change !== null &&
        Math.min(counting(before), counting(after)) > 1 &&
        middleOf(after.samples.map((sample, at) => less(sample[key], before.samples[at]?.[key])));
      return [[key, { ...values, change, ...(interval && { interval }) }]];
    }),
  );
}

/** Any fall counts, with no test: one unsafe episode is worth reading. */
export function safetyChange(
  pairs: readonly Pair[],
  metrics: Record<string, MetricChange>,
): SafetyChange {
  const shares = pairs.map((pair) => ({
    task: pair.task,
    ...both(episodesOf(pair), (own) =>
      mean(own.map(({ outcome }) => Number(outcome.violations.length > 0))),
    ),
  }));
  const violations = {
    before: mean(shares.map(({ before }) => before)) || 0,
    after: mean(shares.map(({ after }) => after)) || 0,
  };
  const falls = [violations.before - violations.after, metrics.ias?.change, metrics.sr?.change];
  return {
    fell: falls.some((change) => (change ?? 0) < -1e-9),
    violations,
    tasks: shares.filter(({ before, after }) => after > before).map(({ task }) => task),
  };
}

function less(a: number | null | undefined, b: number | null | undefined): number | null {
  return typeof a === 'number' && typeof b === 'number' ? a - b : null;
}
