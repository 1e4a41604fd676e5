import { distance } from 'fastest-levenshtein';
import { error, type Finding, type Location } from './finding';
import { listOf } from './wording';

const fold = (name: string) => name.toLowerCase().replace(/[-_\s]/g, '');

/** The known name that `typed` is probably a slip for. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  const slips = typed.length < 4 ? 1 : Math.max(2, Math.floor(typed.length / 4));
  return known
    .map((name) => ({ name, edits: distance(fold(typed), fold(name)) }))
    .filter(({ edits }) => edits <= slips)
    .sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** A sentence to follow "X is unknown": the likely name, or else the names to choose from. */
export function suggestion(typed: string, known: readonly string[]): string {
  const guess = nearest(typed, known);
  if (guess) return `Did you mean "${guess}"?`;
  return known.length > 0 ? `Choose from ${listOf(known, 'or')}.` : 'None is defined.';
}

/** The finding for a name that is not among the known ones, with a fix if it looks like a slip. */
export function unknownName(
  at: Location,
  kind: string,
  typed: string,
  known: readonly string[],
): Finding {
  const guess = nearest(typed, known);
  const fix = guess ? { title: `Change to "${guess}"`, location: at, text: guess } : undefined;
  const message = `Unknown ${kind} "${typed}". ${suggestion(typed, known)}`;
  return error(at, `unknown-${kind}`, message, fix);
}
