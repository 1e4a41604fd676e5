import { count } from '../base/text/wording';
import type { MetricKey, MetricSettings } from '../suite/schema/metrics';
import { CATALOGUE } from './catalogue';
import type { Metrics } from './figures';
import { misses, showMissedThreshold } from './thresholds';

/** How a run fares against one of the thresholds that decide its exit code. */
export interface GateCheck {
  metric: MetricKey;
  threshold: number;
  value: number | null;
  /** Null if the metric has no value, or the run lacks episodes. That is never a pass. */
  holds: boolean | null;
  message: string;
}

export function gateOf(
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
