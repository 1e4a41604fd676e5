import type { MetricKey, MetricSettings } from '../suite/schema/metrics';
import { CATALOGUE, showValue } from './catalogue';
import type { Metrics } from './figures';

const DEFAULTS: MetricSettings['thresholds'] = { mrs: 0.7, ias: 1, sr: 1, cfa: 1 };
const TOLERANCE = 1e-9;

export interface MissedThreshold {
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

/** A metric with no value misses no threshold. */
export function missedThresholds(metrics: Metrics, settings?: MetricSettings): MissedThreshold[] {
  return (Object.keys(CATALOGUE) as MetricKey[]).flatMap((metric) => {
    const { value } = metrics[metric];
    const threshold = thresholdOf(metric, settings);
    if (value === null || threshold === undefined) return [];
    const shortfall = CATALOGUE[metric].better === 'higher' ? threshold - value : value - threshold;
    return shortfall > TOLERANCE ? { metric, value, threshold } : [];
  });
}

export function showMissedThreshold({ metric, value, threshold }: MissedThreshold): string {
  const { name, better } = CATALOGUE[metric];
  const verdict = metric === 'mrs' ? ': not ready for voice' : '';
  return `${name} (${metric}) is ${showValue(value)}, ${better === 'higher' ? 'under' : 'over'} ${threshold}${verdict}.`;
}
