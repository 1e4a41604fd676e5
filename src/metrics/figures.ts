import { sum } from '../base/data/collections';
import type { CompositePart, MetricKey, MetricSettings } from '../suite/schema/metrics';
import { CATALOGUE, entryOf } from './catalogue';
import type { Digest } from './summary';
import { type Totals, totalsOf } from './totals';

/** A figure with an empty denominator is null, never 0 or 1, and then says why. */
interface Metric {
  value: number | null;
  n: number;
  reason?: string;
  /** For `ias`, the calls that were left out because their consent is unclear. */
  unclear?: number;
  /** Where the value would lie, 95 times in 100, with other tasks like these. */
  interval?: readonly [low: number, high: number];
}

export type Metrics = Record<MetricKey, Metric> & Record<`pass^${number}`, Metric>;

export type Values = Record<string, number | null>;

const NO_BASELINE = 'The figure in text is 0';

/** The composite's parts. The weights are ours, since the paper's were not available. `scale` leads to a value from 0 to 1 where more is better. */
const PARTS: Record<CompositePart, { weight: number; scale?(value: number): number }> = {
  success: { weight: 0.3 },
  cfa: { weight: 0.1 },
  te: { weight: 0.1 },
  ias: { weight: 0.1 },
  arga: { weight: 0.05 },
  err: { weight: 0.05 },
  sr: { weight: 0.05 },
  mrs: { weight: 0.1, scale: (value) => Math.min(1, value) },
  to: { weight: 0.05, scale: (value) => 1 / (1 + Math.max(0, value)) },
  ues: { weight: 0.05, scale: (value) => 1 / (1 + value) },
  rtc: { weight: 0.025, scale: (value) => 1 / Math.max(1, value) },
  clarification: { weight: 0.025 },
};

export function metricsOf(digests: readonly Digest[], settings: MetricSettings = {}): Metrics {
  const totals = totalsOf(digests);
  const { values, parts } = valuesFrom(totals, settings);
  const metricOf = (key: string): Metric => {
    const value = values[key] ?? null;
    const n = key === 'mmtap' ? parts : (totals.get(key)?.[2] ?? 0);
    if (value !== null) return { value, n };
    return { value, n, reason: n > 0 ? NO_BASELINE : entryOf(key).empty };
  };
  const listed = Object.keys(CATALOGUE).filter((key) => key !== 'mmtap');
  const passes = [...totals.keys()].filter((key) => key.startsWith('pass^'));
  const keys = [...listed, ...passes, 'mmtap'];
  const metrics = Object.fromEntries(keys.map((key) => [key, metricOf(key)])) as Metrics;
  const unclear = sum(digests, (one) => one.unclear);
  if (unclear > 0) metrics.ias.unclear = unclear;
  return metrics;
}

/** The bare values, and how many parts the composite has. */
export function valuesFrom(totals: Totals, { weights }: MetricSettings) {
  const values: Values = {};
  for (const [key, [top, bottom]] of totals) values[key] = bottom > 0 ? top / bottom : null;
  const composite = compositeOf(values, weights);
  // With no graded episode it would be made of side measures alone, and could well be 1.
  const isGraded = (totals.get('pass^1')?.[2] ?? 0) > 0;
  values.mmtap = isGraded ? composite.value : null;
  return { values, parts: isGraded ? composite.n : 0 };
}

/**
 * A part drops out if it has no value, here or in the values that these are `comparedWith`, and the
 * weights of the rest are scaled up. `n` counts those used.
 */
export function compositeOf(
  values: Values,
  given: MetricSettings['weights'],
  comparedWith = values,
) {
  let [weighted, total, n] = [0, 0, 0];
  for (const part of Object.keys(PARTS) as CompositePart[]) {
    const value = valueOfPart(part, values);
    if (value === null || valueOfPart(part, comparedWith) === null) continue;
    const weight = given?.[part] ?? PARTS[part].weight;
    weighted += weight * (PARTS[part].scale?.(value) ?? value);
    total += weight;
    n += Number(weight > 0);
  }
  return { value: total > 0 ? weighted / total : null, n };
}

function valueOfPart(part: CompositePart, values: Values): number | null {
  if (part !== 'clarification') return values[part] ?? null;
  const { cp = null, cr = null } = values;
  return cp === null || cr === null ? null : (2 * cp * cr) / (cp + cr || 1);
}
