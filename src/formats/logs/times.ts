import { isList, type Json } from '../../base/data/json';

/** Milliseconds, from an ISO time, or from a count of any unit since 1970. No zone means UTC. */
export function timeOf(value: Json | undefined): number | undefined {
  const [seconds, nanos] = isList(value) ? value : [];
  if (typeof seconds === 'number' && typeof nanos === 'number') return seconds * 1e3 + nanos / 1e6;
  if (typeof value !== 'number' && (typeof value !== 'string' || !value)) return undefined;
  const count = Number(value);
  if (!Number.isNaN(count))
    return count * (count > 1e17 ? 1e-6 : count > 1e14 ? 1e-3 : count > 1e11 ? 1 : 1e3);
  const [, day, clock, fraction, zone] =
    /^([\d-]{10})[T ]([\d:]{5,8})(\.\d+)? ?(Z|[+-][\d:]+)?/.exec(String(value)) ?? [];
  return Date.parse(`${day}T${clock}${zone ?? 'Z'}`) + Number(fraction ?? 0) * 1e3 || undefined;
}

export function isoOf(time: number | undefined): string | undefined {
  return (time && new Date(time).toJSON()) || undefined;
}
