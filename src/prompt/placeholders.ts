import { ownEntry } from '../base/data/collections';
import type { Span } from '../base/text/finding';
import { replaceSpans } from '../base/text/splice';
import { nearest } from '../base/text/suggest';
import type { Variables } from './prompt';

/** Braces that a template language would replace. Only a name that has a value is filled here. */
interface Placeholder extends Span {
  /** `{{x}}`; `{x}` or `${x}`; or a tag of Jinja or Handlebars, such as `{% if x %}`. */
  kind: 'double' | 'single' | 'tag';
  /** What stands in the braces: a name, or any expression. */
  name: string;
}

/** A placeholder that stays as it is written. `meant` is the one that it may be a slip for. */
export interface Unfilled extends Placeholder {
  message: string;
  meant?: string;
}

/** Rehearse fills these itself. */
export const BUILT_IN = ['now', 'persona', 'context'];

// Only the opening of `{{ }}` and `{% %}` is consumed, since a `{name}` may stand inside.
const PLACEHOLDER =
  /\{\{(?!\{)(?=((?:(?!\{\{).){1,500}?)\}\})|\$?\{([\w.-]+)\}|\{([%#])(?=((?:(?!\{[%#]).){1,500}?)\3\})/gs;
const HANDLEBARS_TAG = /^~?\s*(?:[#^/>!](?!.*#$)|else\b)/s;
/** One warning on the tag that opens a block speaks for these too. */
const LATER_TAG = /^[-+~]?\s*(?:\/|else|elif|elsif|end)/;
const CEL_NAME = /^(?:state|before|args|calls|now)\b/;
const JSON_KEY = /^["'][^"']*["']\s*:/;
const FENCED = /```[\s\S]*?(?:```|$)/g;
const QUOTED = /`[^`\n]{1,300}`|"[^"\n]{1,300}"|“[^”\n]{1,300}”|\/\{[\w.-]{1,80}\}/g;

export function findPlaceholders(text: string): Placeholder[] {
  return Array.from(text.matchAll(PLACEHOLDER), (match): Placeholder => {
    const { 0: whole, 1: double, 2: single, 4: tag = '', index: start } = match;
    if (single) return { start, end: start + whole.length, kind: 'single', name: single };
    const inside = double ?? tag;
    const name = inside.trim();
    const kind = double && !HANDLEBARS_TAG.test(name) ? 'double' : 'tag';
    return { start, end: start + inside.length + 4, kind, name };
  });
}

/** `declared` names fill all three spellings. `builtIn` ones, such as `now`, only `{{now}}`. */
export function fill(text: string, declared: Variables, builtIn: Variables = {}): string {
  return replaceSpans(text, findPlaceholders(text), (_, placeholder) =>
    valueFor(placeholder, text, declared, builtIn),
  );
}

function valueFor(placeholder: Placeholder, text: string, declared: Variables, builtIn: Variables) {
  const { kind, name } = placeholder;
  // `${{ fee }}` is an amount in dollars, and `${{ now }}` is CEL.
  if (kind === 'tag' || (followsDollar(placeholder, text) && CEL_NAME.test(name))) return undefined;
  return ownEntry(declared, name) ?? (kind === 'double' ? ownEntry(builtIn, name) : undefined);
}

export function followsDollar({ kind, start }: Placeholder, text: string): boolean {
  return kind === 'double' && text[start - 1] === '$';
}

/** The text with its fenced code blanked, and with all code and quotes blanked. Offsets hold. */
export function withoutLiterals(text: string): { unfenced: string; prose: string } {
  const blank = (literal: string) => ' '.repeat(literal.length);
  const unfenced = text.replace(FENCED, blank);
  return { unfenced, prose: unfenced.replace(QUOTED, blank) };
}

/** What `fill` leaves of the placeholders in a text, given the names that have values. */
export function unfilledIn(
  text: string,
  declared: readonly string[],
  builtIn: readonly string[] = BUILT_IN,
  advice = 'Give it one under "variables" in rehearse.yaml.',
): Unfilled[] {
  if (!text.includes('{')) return [];
  const blanks = (names: readonly string[]) => Object.fromEntries(names.map((name) => [name, '']));
  const values = [blanks(declared), blanks(builtIn)] as const;
  const { prose } = withoutLiterals(text);
  return findPlaceholders(text).flatMap((placeholder): Unfilled[] => {
    const { start, end, kind, name } = placeholder;
    const whole = text.slice(start, end).replace(/\s+/g, ' ');
    if (kind === 'tag') {
      const message = `${whole} is not rendered, so the whole block reaches the model as it is written. Write out the text that is meant, or put it in a variable.`;
      return LATER_TAG.test(name) ? [] : [{ ...placeholder, message }];
    }
    // Single braces in code or in a quoted phrase are a pattern for the model to fill in.
    const isLiteral =
      kind === 'single'
        ? prose[start] === ' ' || !/^[A-Za-z_]/.test(name)
        : name === '' || JSON_KEY.test(name);
    if (isLiteral) return [];
    if (valueFor(placeholder, text, ...values) !== undefined) {
      // Handlebars would drop the third pair, and Python would keep it.
      if (kind !== 'double' || text.slice(start - 1, end + 1) !== `{${text.slice(start, end)}}`)
        return [];
      const message = `{${whole}} keeps one pair of braces around its value. For the value alone, write ${whole}.`;
      return [{ ...placeholder, start: start - 1, end: end + 1, message, meant: whole }];
    }
    const guess = nearest(name, [...declared, ...builtIn]);
    const meant = guess && `{{${guess}}}`;
    const message = `${whole} has no value, so it stays as it is written. ${meant ? `Did you mean ${meant}?` : advice}`;
    return [{ ...placeholder, message, ...(meant && { meant }) }];
  });
}
