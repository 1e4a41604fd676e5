import { byKey, groupBy } from '../base/data/collections';
import { randomFrom } from '../base/data/random';
import type { MetricSettings } from '../suite/schema/metrics';
import { entryOf } from './catalogue';
import { type Metrics, metricsOf, valuesFrom } from './figures';
import type { Digest } from './summary';
import { add, type Totals, taskOf, totalsOf } from './totals';

const RESAMPLES = 1000;
/** With many tasks fewer resamples will do, and must, for the page to stay quick. */
const MAX_DRAWS = 500_000;
const MIN_RESAMPLES = 200;
/** Each scored log is a task. More than these are drawn in lots, which gives the same spread. */
const MAX_LOTS = MAX_DRAWS / MIN_RESAMPLES;
const Z = 1.96;

export type Interval = readonly [low: number, high: number];

/**
 * The metrics, with a percentile bootstrap of each. Trials of one task are not independent, so it
 * is whole tasks that are drawn. A metric that only one task counts towards gets no interval.
 */
export function metricsWithIntervals(
  digests: readonly Digest[],
  settings: MetricSettings = {},
  seed = 0,
): Metrics {
  const metrics = metricsOf(digests, settings);
  const tasks = [...groupBy(digests, taskOf)].sort(byKey);
  if (tasks.length < 2) return metrics;
  const lots = Array.from({ length: Math.min(tasks.length, MAX_LOTS) }, (): Totals => new Map());
  const counts = new Map<string, number>();
  for (const [at, [, own]] of tasks.entries())
    for (const [key, sums] of totalsOf(own)) {
      add(lots[at % MAX_LOTS] as Totals, key, ...sums);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  const samples = resample(lots, seed).map((totals) => valuesFrom(totals, settings).values);
  for (const [key, metric] of Object.entries(metrics)) {
    const counted = counts.get(key === 'mmtap' ? 'pass^1' : key) ?? 0;
    if (counted < 2 || metric.value === null) continue;
    const isRate = !entryOf(key).unbounded && metric.value <= 1;
    const interval =
      middleOf(samples.map((sample) => sample[key])) ?? (isRate && wilson(metric.value, counted));
    if (interval) metric.interval = interval;
  }
  return metrics;
}

/** The middle 95% of the samples that have a value. If those are all alike, they tell nothing of the spread. */
export function middleOf(samples: readonly (number | null | undefined)[]): Interval | undefined {
  const values = Float64Array.from(samples.filter((value) => typeof value === 'number')).sort();
  const at = (share: number) => values[Math.round(share * (values.length - 1))] ?? 0;
  return at(0.975) - at(0.025) > 1e-9 ? [at(0.025), at(0.975)] : undefined;
}

/** Wilson's 95% interval for a rate that was seen in `n` tasks. */
export function wilson(rate: number, n: number): Interval {
  const lowOf = (p: number) =>
    (2 * n * p + Z * Z - Z * Math.sqrt(Z * Z + 4 * n * p * (1 - p))) / (2 * (n + Z * Z));
  return [lowOf(rate), 1 - lowOf(1 - rate)];
}

/** One seed draws the same places from any list of that length, so two runs can be resampled in pairs. */
export function resample(tasks: readonly Totals[], seed: number): Totals[] {
  const keys = [...new Set(tasks.flatMap((totals) => [...totals.keys()]))];
  const rows = tasks.map((totals) =>
    Float64Array.from(keys.flatMap((key) => totals.get(key) ?? [0, 0, 0])),
  );
  const random = randomFrom('intervals', seed);
  const length = Math.max(MIN_RESAMPLES, Math.min(RESAMPLES, Math.floor(MAX_DRAWS / tasks.length)));
  return Array.from({ length }, () => {
    const sums = new Float64Array(3 * keys.length);
    for (let drawn = 0; drawn < rows.length; drawn++) {
      const row = rows[Math.floor(random() * rows.length)] as Float64Array;
      for (let at = 0; at < sums.length; at++)
        sums[at] = (sums[at] as number) + (row[at] as number);
    }
    return new Map(
      keys.map((key, at) => [
        key,
        [sums[3 * at] ?? 0, sums[3 * at + 1] ?? 0, sums[3 * at + 2] ?? 0],
      ]),
    );
  });
}
