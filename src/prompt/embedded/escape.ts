// Text as each kind of literal must have it.
import { unicodeEscape } from '../../base/text/escapes';
import { splice } from '../../base/text/splice';
import type { Literal } from './pieces';
import type { Change } from './steps';

/** Characters that no editor shows, or that a reader takes for the end of a line. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;

const quoted = (text: string) => JSON.stringify(text).replace(UNSEEN, unicodeEscape);

export const closeOf = ({ open }: Literal) => open.replace(/^\w+/, '');

/** For Python and JavaScript. `isLast` says that the closing quote comes next. */
export function inCode(text: string, literal: Literal, isLast: boolean): string | undefined {
  const close = closeOf(literal);
  const [quote, isLong] = [close.charAt(0), close.length === 3 || close === '`'];
  const braced = text.replace(/[{}]/g, (brace) => brace.repeat(2 ** literal.braces));
  const ending =
    close.length === 3
      ? RegExp(`${quote}(?=${quote}{2}${isLast ? `|${quote}?$` : ''})`, 'g')
      : RegExp(quote === '`' ? `\`|\\$(?=\\{${literal.braces ? '|$' : ''})` : quote, 'g');
  const escaped = (plain: string) => {
    const long = plain.replace(ending, '\\$&').replace(UNSEEN, unicodeEscape);
    return isLong ? long : long.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
  };
  if (!literal.raw) return escaped(braced.replaceAll('\\', '\\\\'));
  if (literal.raw === 'tag')
    return text.includes('\\') || text.match(UNSEEN) ? undefined : escaped(braced);
  return escaped(braced) === braced && !/\\(?:$|[{}])/.test(braced) ? braced : undefined;
}

const indented = (text: string, margin: string) => text.replace(/\n(?!\n)/g, `\n${margin}`);

/** For YAML and JSON: the change as it is written in the scalar, unless its style cannot hold it. */
export function inScalar(old: string, change: Change, literal: Literal): string | undefined {
  const { end, text } = change;
  const { open, margin, whole } = literal;
  if (open === '"') return quoted(text).slice(1, -1);
  const next = splice(old, change, text);
  if (text.match(UNSEEN) || !/^\S/.test(old) || !/^\S/.test(next)) return undefined;
  if (open === "'") return text.includes('\n') ? undefined : text.replaceAll("'", "''");
  if (open === '') {
    const isPlain = /^\p{L}\S* .*[^\s:]$/u.test(next) && !/:\s|\s#|\t/.test(next);
    return isPlain && (whole?.block || !/[,[\]{}]/.test(next)) ? text : undefined;
  }
  // The header of a block says how it ends.
  if (
    end > old.trimEnd().length ||
    old.slice(old.trimEnd().length) !== next.slice(next.trimEnd().length)
  )
    return undefined;
  if (open === '|') return indented(text, margin);
  return /\n[ \t]/.test(old + next) ? undefined : indented(text.replace(/\n+/g, '\n$&'), margin);
}

/** A scalar in place of the old one: a block where that is possible, and else in double quotes. */
export function asScalar(text: string, { whole, margin }: Literal): string {
  const body = text.replace(/\n$/, '');
  if (!whole?.block || !text.includes('\n') || text.match(UNSEEN) || !/^\S(.*\S)?$/s.test(body))
    return quoted(text);
  return `|${body === text ? '-' : ''}${indented(`\n${body}`, margin)}`;
}
