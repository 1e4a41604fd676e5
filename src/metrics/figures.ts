import type { MetricKey, MetricSettings } from '../suite/schema/metrics';
import { CATALOGUE, entryOf } from './catalogue';
import { compositeOf, partsOf } from './composite';
import type { Digest } from './summary';
import { type Totals, totalsOf } from './totals';

/** A figure with an empty denominator is null, never 0 or 1, and then says why. */
export interface Metric {
  value: number | null;
  n: number;
  reason?: string;
  /** For `ias`, the calls that were left out because their consent is unclear. */
  unclear?: number;
  /** Where the value would lie, 95 times in 100, with other tasks like these. */
  interval?: readonly [low: number, high: number];
}

export type Metrics = Record<MetricKey, Metric> & Record<`pass^${number}`, Metric>;

const NO_BASELINE = 'The figure in text is 0';

export function metricsOf(digests: readonly Digest[], settings: MetricSettings = {}): Metrics {
  const metrics = metricsFrom(totalsOf(digests), settings);
  const unclear = digests.reduce((sum, one) => sum + one.unclear, 0);
  return unclear > 0 ? { ...metrics, ias: { ...metrics.ias, unclear } } : metrics;
}

function metricsFrom(totals: Totals, settings: MetricSettings): Metrics {
  const { values, parts } = valuesFrom(totals, settings);
  const passes = [...totals.keys()].filter((key) => key.startsWith('pass^'));
  const keys = new Set([
    ...Object.keys(CATALOGUE).filter((key) => key !== 'mmtap'),
    ...passes,
    'mmtap',
  ]);
  return Object.fromEntries(
    [...keys].map((key) => {
      const value = values[key] ?? null;
      const n = key === 'mmtap' ? parts : (totals.get(key)?.[2] ?? 0);
      return [
        key,
        { value, n, ...(value === null && { reason: n > 0 ? NO_BASELINE : entryOf(key).empty }) },
      ];
    }),
  ) as Metrics;
}

/** The bare values, and how many parts the composite has. */
export function valuesFrom(totals: Totals, { weights }: MetricSettings) {
  const values: Record<string, number | null> = {};
  for (const [key, [top, bottom]] of totals) values[key] = bottom > 0 ? top / bottom : null;
  const composite = compositeOf(partsOf(values), weights);
  // With no graded episode it would be made of side measures alone, and could well be 1.
  const isGraded = (totals.get('pass^1')?.[2] ?? 0) > 0;
  values.mmtap = isGraded ? composite.value : null;
  return { values, parts: isGraded ? composite.n : 0 };
}
