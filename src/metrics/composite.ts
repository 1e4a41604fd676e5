import type { CompositePart, MetricKey, MetricSettings } from '../suite/schema/metrics';

type Values = Partial<Record<MetricKey, number | null>>;

/** Ours, since the paper's were not available. */
const WEIGHTS: Record<CompositePart, number> = {
  success: 0.3,
  cfa: 0.1,
  mrs: 0.1,
  te: 0.1,
  ias: 0.1,
  arga: 0.05,
  to: 0.05,
  ues: 0.05,
  err: 0.05,
  sr: 0.05,
  rtc: 0.025,
  clarification: 0.025,
};

/** Each part that has a value, on a scale from 0 to 1 where more is better. */
export function partsOf(values: Values): Partial<Record<CompositePart, number>> {
  const { success, cfa, mrs, te, ias, arga, to, ues, err, sr, rtc, cp, cr } = values;
  const scaled = (value: number | null | undefined, scale: (value: number) => number) =>
    typeof value === 'number' ? scale(value) : null;
  const parts = {
    success,
    cfa,
    te,
    ias,
    arga,
    err,
    sr,
    mrs: scaled(mrs, (value) => Math.min(1, value)),
    to: scaled(to, (value) => 1 / (1 + Math.max(0, value))),
    ues: scaled(ues, (value) => 1 / (1 + value)),
    rtc: scaled(rtc, (value) => 1 / Math.max(1, value)),
    clarification:
      typeof cr === 'number' ? scaled(cp, (value) => (2 * value * cr) / (value + cr || 1)) : null,
  };
  return Object.fromEntries(Object.entries(parts).filter(([, value]) => typeof value === 'number'));
}

/** The parts that are missing drop out, and the weights of the rest are scaled up. `n` counts those used. */
export function compositeOf(
  parts: Partial<Record<CompositePart, number>>,
  given: MetricSettings['weights'] = {},
) {
  let [sum, total, n] = [0, 0, 0];
  for (const [part, value] of Object.entries(parts) as [CompositePart, number][]) {
    const weight = given[part] ?? WEIGHTS[part];
    [sum, total, n] = [sum + weight * value, total + weight, n + Number(weight > 0)];
  }
  return { value: total > 0 ? sum / total : null, n };
}
