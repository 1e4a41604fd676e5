// The episodes of a large run have most of their checks, readings and counts in common, and keep one copy of each.

import type { Summary } from './summary';

/** Past this, it forgets them all, since each takes more memory as a key than it saves once. */
const MAX_KNOWN = 10_000;

/** A copy in which `swap` has replaced each object, and each entry of a list. */
export function withParts(summary: Summary, swap: (part: unknown) => unknown): Summary {
  const swapped = <Whole extends object>(whole: Whole): Whole => {
    const copy = { ...whole } as Record<string, unknown>;
    for (const key in copy) {
      const value = copy[key];
      if (typeof value !== 'object' || value === null) continue;
      if (value === summary.outcome || value === summary.digest) copy[key] = swapped(value);
      else copy[key] = Array.isArray(value) ? value.map(swap) : swap(value);
    }
    return copy as Whole;
  };
  return swapped(summary);
}

/** Gives summaries whose equal parts are the same object. */
export function sharingParts(): (summary: Summary) => Summary {
  const known = new Map<string, unknown>();
  const share = (part: unknown) => {
    const key = JSON.stringify(part);
    if (known.size >= MAX_KNOWN) known.clear();
    return known.get(key) ?? (known.set(key, part) && part);
  };
  return (summary) => withParts(summary, share);
}
