// What Python does with text, where JavaScript does otherwise.

import {
  compare,
  entriesOf,
  isList,
  itemsOf,
  real,
  refuse,
  repr,
  STEP,
  spend,
  str,
  text,
  unfit,
  type Value,
} from './values';

/** What Python takes for white space. */
export const SPACE =
  ' \t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python ends lines at these.
const LINE_END = /\r\n|[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]/;

export function strip(value: string, left: boolean, right: boolean, chars: Value = null): string {
  const stripped = new Set<Value>(chars === null ? SPACE : itemsOf(text(chars)));
  const all = [...value];
  let [start, end] = [0, all.length];
  while (left && start < end && stripped.has(all[start] ?? '')) start++;
  while (right && start < end && stripped.has(all[end - 1] ?? '')) end--;
  return all.slice(start, end).join('');
}

export function linesOf(value: string): string[] {
  const lines = value.split(LINE_END);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

export function capitalize(value: string): string {
  const [first = ''] = value;
  const upper = first.toUpperCase();
  // These have a title case that is not their upper case.
  if (upper.length > first.length || /[Ǆ-ǌǱ-ǳა-ჿᾀ-ῼ]/.test(first)) refuse(`a capital ${first}`);
  return upper + value.toLowerCase().slice(first.toLowerCase().length);
}

export function replace(value: string, old: string, by: string, count: number): string {
  const parts = old ? value.split(old) : ['', ...value, ''];
  spend(parts.length * (by.length + 10));
  if (count < 0 || count >= parts.length - 1) return parts.join(by);
  return parts.slice(0, count + 1).join(by) + old + parts.slice(count + 1).join(old);
}

/** Python takes an exact half to the even digit, and `toFixed` takes it up. */
export function fixed(value: number, digits: number): string {
  const size = Math.abs(value);
  if (!(size < 1e21) || digits < 0 || digits > 20) refuse(`${value} to ${digits} decimal places`);
  const exact = size.toFixed(100);
  const cut = exact.indexOf('.') + 1 + digits;
  const down = exact.slice(0, digits ? cut : cut - 1);
  const isEvenHalf = /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(down);
  return (
    (value < 0 || Object.is(value, -0) ? '-' : '') + (isEvenHalf ? down : size.toFixed(digits))
  );
}

/** Python's `%`. */
export function percent(format: string, args: Value[]): string {
  const left = [...args];
  const result = format.replace(/%(?:[sd%]|0\dd|\.\d\d?f|f|(.?))/gs, (field, other) => {
    if (other !== undefined) refuse(`the format ${field}`);
    if (field === '%%') return '%';
    const value = left.shift();
    if (value === undefined) throw new Error('The format has more fields than values.');
    if (field === '%s') return str(value);
    if (field.endsWith('f')) return fixed(real(value), Number(field.slice(2, -1) || 6));
    const number = BigInt(Math.trunc(real(value)));
    const width = Number(field.slice(1, -1));
    return number < 0
      ? `-${`${-number}`.padStart(width - 1, '0')}`
      : `${number}`.padStart(width, '0');
  });
  return left.length > 0 ? refuse('a format with more values than fields') : result;
}

/** Python's `str.format`. */
export function braces(format: string, args: Value[], named: Map<string, Value>): string {
  let next = 0;
  return format.replace(/\{\{|\}\}|\{(\w*)(?::(,?)(?:\.(\d\d?)([f%]))?)?\}|[{}]/g, (...found) => {
    const [field, name, comma, digits, type] = found;
    if (field === '{{' || field === '}}') return field.slice(1);
    if (name === undefined) refuse(`the format ${repr(format.slice(0, 40))}`);
    const value = /^\d*$/.test(name) ? args[name ? Number(name) : next++] : named.get(name);
    if (value === undefined) throw new Error(`The format has no value for ${field}.`);
    if (!comma && !type) return str(value);
    const number = real(value) * (type === '%' ? 100 : 1);
    const shown = type
      ? fixed(number, Number(digits))
      : repr(typeof value === 'boolean' ? BigInt(value) : value);
    const group = (run: string) => BigInt(run).toLocaleString('en-US');
    return (comma ? shown.replace(/\d+/, group) : shown) + (type === '%' ? '%' : '');
  });
}

/** Jinja sorts the keys, and escapes all that is not ASCII or that HTML could misread. */
export function toJson(value: Value, indent?: string, margin = '\n'): string {
  spend(STEP + margin.length);
  if (typeof value === 'string')
    return JSON.stringify(str(value)).replace(/[<>&'\x7f-\uffff]/g, (character) => {
      spend(STEP);
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    });
  if (value === null || typeof value === 'boolean') return String(value);
  if (typeof value !== 'object') return repr(value);
  const inner = margin + (indent ?? '');
  const within = (open: string, items: string[], close: string) =>
    indent === undefined || items.length === 0
      ? open + items.join(', ') + close
      : open + inner + items.join(`,${inner}`) + margin + close;
  const json = (item: Value) => toJson(item, indent, inner);
  if (isList(value) && (value.kind ?? 'tuple') === 'tuple')
    return within('[', value.map(json), ']');
  if (!(value instanceof Map)) return unfit(value, 'JSON');
  const entries = entriesOf(value).sort(([a], [b]) => compare(a, b));
  const pairs = entries.map(([key, item]) => `${json(str(key))}: ${json(item)}`);
  return within('{', pairs, '}');
}
