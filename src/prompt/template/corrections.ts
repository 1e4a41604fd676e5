// What Python does, where the engine does otherwise or nothing.

import { unicodeEscape } from '../../base/text/escapes';
import { isTrue, itemsOf, kindOf, make, refuse, spend, str, type Value } from './values';

type Text = Value<string>;
type Int = Value<number>;

/** The operation in hand. `run` has the engine do it, on the given operands or on others. */
export interface Call {
  name: string;
  keywords: string[];
  run(...operands: unknown[]): Value;
}

export function divide({ name, run }: Call, a: Int, b: Int): Value {
  if (b.value === 0) throw new Error('This divides by zero.');
  return name === '%' && (a.value < 0 || b.value < 0) ? refuse('`%` below zero') : run(a, b);
}

export function equals(a: Value, b: Value): boolean {
  spend(1, typeof a.value === 'string' ? a.value.length / 10 : 0);
  const kinds = `${kindOf(a)} with ${kindOf(b)}`;
  if (/^((int|float|bool)( with )?)+$/.test(kinds)) return Number(a.value) === Number(b.value);
  const isDeep = /^(list|dict) with \1$/.test(kinds);
  if (/tuple|view|generator|markup|numbered|loop/.test(kinds) || (isDeep && isTrue(a) && isTrue(b)))
    refuse(`a comparison of ${kinds}`);
  return isDeep ? isTrue(a) === isTrue(b) : a.type === b.type && a.value === b.value;
}

export const has = (_: Call, item: Value, all: Value) => itemsOf(all).some((x) => equals(item, x));

/** Python orders text by code point, as UTF-8 does. */
export const order = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Python finds these on a dict, so they must not pass for undefined. */
export const METHODS =
  /^(__.*|items|keys|values|get|clear|copy|fromkeys|pop(item)?|setdefault|update)$/;

export function field(
  { run }: Call,
  of: Value<Map<string, Value> | undefined>,
  key: Text,
): unknown {
  if (of.value?.has(key.value)) return run(of, key);
  return kindOf(of) === 'loop' || METHODS.test(key.value) ? refuse(`\`.${key.value}\``) : undefined;
}

export function view({ name, run }: Call, dict: Value): Value {
  const items = itemsOf(run(dict)).map((x) => (name === '.items' ? make(x.value, 'tuple') : x));
  return make(items, 'view');
}

export function slice({ run }: Call, of: Value, ...ends: Value[]): Value {
  if (ends[2]?.value === 0) refuse('a step of 0');
  return run(of, ...ends.map((end) => (kindOf(end) === 'none' ? undefined : end)));
}

export function range(_: Call, from: Int, to?: Int): Value {
  const [start, length] = to ? [from.value, to.value - from.value] : [0, from.value];
  spend(length);
  const numbers = Array.from({ length }, (_, index) => BigInt(start + index));
  return make(numbers, 'view');
}

export function repeat(text: string, times: number): string {
  spend(0, text.length * times);
  return text.repeat(Math.max(times, 0));
}

/** Text whose words and lines end at the same places for Python and for JavaScript. */
export const plain = (of: Value, text = str(of)) =>
  /(?![\n\t])[\p{Cc}\u2028\u2029\ufeff]/u.test(text)
    ? refuse('this with a control character')
    : text;

export function capitalize(text: string): string {
  const [first = ''] = text;
  // These have a title case that is not their upper case, or a lower case that depends on the rest.
  if (first.toUpperCase().length > first.length || /^[Ǆ-ǌǱ-ǳა-ჿᾀ-ῼ]|.Σ/.test(text))
    refuse(`a capital ${first}`);
  return first.toUpperCase() + text.toLowerCase().slice(first.toLowerCase().length);
}

export function strip(text: string, left: boolean, right: boolean, chars?: string): string {
  const [all, cut] = [[...text], new Set(chars ?? '\x1c\x1d\x1e\x1f')];
  const isKept = (x: string) => !cut.has(x) && (chars !== undefined || /\P{White_Space}/u.test(x));
  const kept = all.slice(0, right ? all.findLastIndex(isKept) + 1 : undefined);
  const start = left ? kept.findIndex(isKept) : 0;
  return start < 0 ? '' : kept.slice(start).join('');
}

export const trim = ({ name }: Call, text: Text, chars?: Text) =>
  strip(text.value, name !== '.rstrip', name !== '.lstrip', chars?.value);

export function replace({ run }: Call, text: Text, old: Text, by: Text, ...count: Int[]): Value {
  spend(0, text.value.split(old.value).length * (by.value.length + 10));
  return run(text, old, by, ...count);
}

export function indent({ run }: Call, text: Text, ...rest: Value[]): Value {
  const [lines, width = 4] = [plain(text).split('\n'), rest[0]?.value];
  spend(lines.length, lines.length * (typeof width === 'string' ? width.length : Number(width)));
  // The engine would give it no margin.
  if (!lines[0] && rest.some((x) => x.value === true)) refuse('an indent of an empty first line');
  return run(text, ...rest);
}

export function join({ run }: Call, all: Value, by = make('')): Value {
  all.missing?.onPrint();
  const parts = itemsOf(all).map(str);
  spend(0, parts.length * str(by).length);
  return run(parts, by);
}

export const number = ({ run }: Call, text: Text) =>
  /^-?\d{1,15}(\.\d+)?$/.test(text.value) ? run(text) : refuse('this text as a number');

/** Python takes an exact half to the even digit, and `toFixed` takes it up. */
function fixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e16 || digits < 0 || digits > 15) refuse('this rounding');
  const exact = value.toFixed(100);
  const cut = exact.indexOf('.') + 1 + digits;
  const down = exact.slice(0, digits ? cut : cut - 1);
  const isEvenHalf = /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(down);
  return (Object.is(value, -0) ? '-' : '') + (isEvenHalf ? down : value.toFixed(digits));
}

export const round = (_: Call, of: Int, digits?: Int) =>
  (kindOf(of) === 'int' ? BigInt : Number)(Number(fixed(of.value, digits?.value ?? 0)));

export function percent(format: string, values: Value[]): string {
  const result = format.replace(/%(\.\d)?.?/gs, (field) => {
    if (field === '%%') return '%';
    const of = values.shift() ?? refuse('a format with more fields than values');
    if (field === '%s' || (field === '%d' && kindOf(of) === 'int')) return str(of);
    const isFixed = /^%\.\df$/.test(field) && typeof of.value === 'number';
    return isFixed ? fixed(Number(of.value), Number(field[2])) : refuse(`the format ${field}`);
  });
  return values.length > 0 ? refuse('a format with more values than fields') : result;
}

/** Jinja sorts the keys, keeps `1.0`, and escapes all that is not ASCII or that HTML could misread. */
export function json(of: Value, indent?: number, margin = '\n'): string {
  const [kind, { value }] = [kindOf(of), of];
  spend(1, margin.length + (indent ?? 0) + (kind === 'text' ? str(of).length * 5 : 0));
  if (/^(text|bool|none)$/.test(kind))
    return JSON.stringify(value ?? null).replace(/[<>&'\x7f-\uffff]/g, unicodeEscape);
  if (typeof value === 'number') return str(of);
  if (!/^(list|tuple|dict)$/.test(kind)) refuse(`\`tojson\` with ${kind}`);
  const inner = margin + ' '.repeat(indent ?? 0);
  const part = (item: unknown) => json(make(item), indent, inner);
  const keys = value instanceof Map && [...value.keys()].sort(order);
  const all = keys ? keys.map((k) => `${part(k)}: ${part(value.get(k))}`) : itemsOf(of).map(part);
  const isFlat = indent === undefined || all.length === 0;
  const body = isFlat ? all.join(', ') : inner + all.join(`,${inner}`) + margin;
  return keys ? `{${body}}` : `[${body}]`;
}
