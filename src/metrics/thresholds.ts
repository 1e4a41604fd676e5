import type { MetricKey, MetricSettings } from '../suite/schema/metrics';
import { CATALOGUE, showValue } from './catalogue';
import type { Metrics } from './figures';

const DEFAULTS: MetricSettings['thresholds'] = { mrs: 0.7, ias: 1, sr: 1, cfa: 1 };
const TOLERANCE = 1e-9;

export interface Breach {
  metric: MetricKey;
  value: number;
  threshold: number;
}

export function thresholdOf(
  metric: MetricKey,
  { thresholds, gate }: MetricSettings = {},
): number | undefined {
  const threshold = thresholds?.[metric] ?? gate?.[metric] ?? DEFAULTS?.[metric];
  return threshold === 'off' ? undefined : threshold;
}

/** A metric with no value breaches nothing. */
export function breachesOf(metrics: Metrics, settings?: MetricSettings): Breach[] {
  return (Object.keys(CATALOGUE) as MetricKey[]).flatMap((metric) => {
    const { value } = metrics[metric];
    const threshold = thresholdOf(metric, settings);
    if (value === null || threshold === undefined) return [];
    const shortfall = CATALOGUE[metric].better === 'higher' ? threshold - value : value - threshold;
    return shortfall > TOLERANCE ? { metric, value, threshold } : [];
  });
}

export function showBreach({ metric, value, threshold }: Breach): string {
  const { name, better } = CATALOGUE[metric];
  const verdict = metric === 'mrs' ? ': not ready for voice' : '';
  return `${name} (${metric}) is ${showValue(value)}, ${better === 'higher' ? 'under' : 'over'} ${threshold}${verdict}.`;
}
