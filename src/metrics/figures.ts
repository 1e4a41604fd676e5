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

export function metricsFrom(totals: Totals, { weights }: MetricSettings): Metrics {
  const passes = [...totals.keys()].filter((key) => key.startsWith('pass^'));
  const keys = [...new Set([...Object.keys(CATALOGUE), ...passes])].filter(
    (key) => key !== 'mmtap',
  );
  const ratios = keys.map((key) => {
    const [top = 0, bottom = 0, n = 0] = totals.get(key) ?? [];
    return [key, { value: bottom > 0 ? top / bottom : null, n }] as const;
  });
  const values = Object.fromEntries(ratios.map(([key, { value }]) => [key, value]));
  const all = [...ratios, ['mmtap', compositeOf(partsOf(values), weights)] as const];
  return Object.fromEntries(
    all.map(([key, metric]) => [
      key,
      metric.value === null
        ? { ...metric, reason: metric.n > 0 ? NO_BASELINE : entryOf(key).empty }
        : metric,
    ]),
  ) as Metrics;
}
