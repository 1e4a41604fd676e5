const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|[+-]\d\d:?\d\d)?$/i;

/** Microseconds since 1970, which `Date` would round to milliseconds. A time with no zone is UTC. */
export function microsecondsOf(timestamp: string): number | undefined {
  const [, day, time, fraction = '', zone = 'Z'] = ISO.exec(timestamp) ?? [];
  const ms = Date.parse(`${day}T${time}${zone.toUpperCase()}`);
  return Number.isNaN(ms) ? undefined : ms * 1000 + Number(fraction.padEnd(6, '0').slice(0, 6));
}

export function timestampAt(ms: number): string {
  return new Date(ms).toISOString().replace('Z', '000Z');
}
