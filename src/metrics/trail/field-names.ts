// How people speak of a field or an argument, as far as its name tells.
import { inWords } from '../../base/text/wording';

const SUFFIX = / (?:ids?|numbers?|codes?|address)$/;
const SYNONYMS = new Map([
  ['zip', 'zip|post(?:al)? ?code'],
  ['postcode', 'zip|post(?:al)? ?code'],
  ['email', 'e-?mail'],
  ['phone', 'phone|mobile|telephone'],
  ['dob', 'date of birth|birth ?date'],
]);

const patterns = new Map<string, RegExp>();

/** Whether a lower-case text speaks of the field or argument with this name. */
export function isNamedIn(text: string, name: string): boolean {
  let pattern = patterns.get(name);
  if (!pattern) {
    // `\b` knows only ASCII. Scripts without case are let through, as some have no spaces either.
    pattern = new RegExp(`(?<![\\p{Ll}\\d_])(?:${formsOf(name).join('|')})(?!\\p{Ll})`, 'u');
    patterns.set(name, pattern);
  }
  return pattern.test(text);
}

/** `order_id` is "order id", "order number" or "which order". `last_name` is also "your full name". */
function formsOf(name: string): string[] {
  const label =
    inWords(name.replace(/.*\./, ''))
      .replace(/[^\p{L}\p{M}\p{N} ]/gu, '')
      .trim() || 'value';
  const head = label.replace(SUFFIX, '');
  const synonyms = SYNONYMS.get(head);
  if (synonyms) return [synonyms];
  if (/ (?:ids?|numbers?)$/.test(label))
    return [`${head}(?:['’]s)? (?:ids?|numbers?|references?|codes?|#)`, `which ${head}`];
  return /^(?:first|last) name$/.test(head) ? [head, '(?:your|full|first and last) name'] : [head];
}
