const MAX_LISTED = 14;

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`;
}

/** "a, b and c". A long list is cut, and says how many it left out. */
export function listOf(items: readonly string[], conjunction: 'and' | 'or'): string {
  const shown =
    items.length > MAX_LISTED
      ? [...items.slice(0, MAX_LISTED - 1), `${items.length - MAX_LISTED + 1} more`]
      : items;
  if (shown.length < 2) return shown.join('');
  return `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** One line of at most `maxLength` characters. */
export function excerpt(text: string, maxLength = 200): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

export function sentence(text: string): string {
  const trimmed = text.trim();
  return /[.!?…]["')]?$/.test(trimmed) ? trimmed : `${trimmed}.`;
}

/** `pass_id` and `passId` both read "pass id". */
export function inWords(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** "45 s", "12 min" or "3.5 h". */
export function duration(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200
    ? `${Math.round(seconds / 60)} min`
    : `${Number((seconds / 3600).toFixed(1))} h`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
