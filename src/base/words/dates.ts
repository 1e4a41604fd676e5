const ISO = /^(\d{4}-\d{2}-\d{2})(?:[T ](\d{2}:\d{2}(?::\d{2}(?:\.\d+)?)?) ?(.*))?$/;

/** Reads `2026-03-01`, with or without a time and a zone. No zone means UTC, on every machine. */
export function parseDate(text: string): Date | undefined {
  const [, day, time = '00:00', zone] = ISO.exec(text.trim()) ?? [];
  // Date would roll 30 February over into March.
  if (!day || new Date(day).toJSON()?.slice(0, 10) !== day) return undefined;
  const named = zone && /^[A-Z]{2,}$/.test(zone);
  const date = new Date(named ? `${day} ${time} ${zone}` : `${day}T${time}${zone || 'Z'}`);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

/** Midnight is written as a bare date, so that a date stays one after arithmetic on it. */
export function showDate(date: Date): string {
  return date
    .toISOString()
    .replace('.000Z', 'Z')
    .replace(/T00:00:00Z$/, '');
}
