import { count } from '../base/text/wording';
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

/** How a run fares against one of the thresholds that decide its exit code. */
export interface GateCheck {
  metric: MetricKey;
  threshold: number;
  value: number | null;
  /** Null if the metric has no value, or the run lacks episodes. That is never a pass. */
  holds: boolean | null;
  message: string;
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
    return misses(metric, value, threshold) ? { metric, value, threshold } : [];
  });
}

function misses(metric: MetricKey, value: number, threshold: number): boolean {
  return (CATALOGUE[metric].better === 'lower' ? value - threshold : threshold - value) > TOLERANCE;
}

export function showMissedThreshold({ metric, value, threshold }: MissedThreshold): string {
  const { name, better } = CATALOGUE[metric];
  const verdict = metric === 'mrs' ? ': not ready for voice' : '';
  return `${name} (${metric}) is ${showValue(value)}, ${better === 'lower' ? 'over' : 'under'} ${threshold}${verdict}.`;
}

export function checkGate(
  metrics: Metrics,
  { gate = {} }: MetricSettings = {},
  missing = 0,
): GateCheck[] {
  return (Object.entries(gate) as [MetricKey, number][]).map(([metric, threshold]) => {
    const { value, reason } = metrics[metric];
    const name = `${CATALOGUE[metric].name} (${metric})`;
    const about = { metric, threshold, value };
    if (value === null)
      return { ...about, holds: null, message: `${name} has no value. ${reason}.` };
    if (misses(metric, value, threshold))
      return { ...about, holds: false, message: showMissedThreshold({ metric, value, threshold }) };
    if (missing === 0) return { ...about, holds: true, message: `${name} meets ${threshold}.` };
    const message = `${name} meets ${threshold} so far, but the run lacks ${count(missing, 'episode')}.`;
    return { ...about, holds: null, message };
  });
}
