// Operators, attributes and methods.

import { braces, capitalize, linesOf, percent, replace, SPACE, strip } from './strings';
import {
  type Callable,
  compare,
  type Dict,
  entriesOf,
  equals,
  Fields,
  isList,
  isNumber,
  itemsOf,
  keyOf,
  listOf,
  Markup,
  Missing,
  own,
  real,
  refuse,
  spend,
  str,
  taking,
  text,
  unfit,
  type Value,
  whole,
} from './values';

export const COMPARISONS: Record<string, (a: Value, b: Value) => boolean> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: isIn,
  'not in': (a, b) => !isIn(a, b),
};

function isIn(item: Value, all: Value): boolean {
  if (typeof all === 'string') return str(all).includes(text(item));
  if (all instanceof Map) return all.has(keyOf(item, all));
  return itemsOf(all).some((other) => equals(item, other));
}

export function operate(operator: string, a: Value, b: Value): Value {
  if (operator === '~') return str(a) + str(b);
  if (typeof a === 'string') {
    if (operator === '+') return a + text(b);
    if (operator === '%') return percent(a, isList(b) && b.kind === 'tuple' ? b : [b]);
    if (operator === '*') {
      spend(a.length * whole(b));
      return a.repeat(Math.max(whole(b), 0));
    }
  }
  if (operator === '+' && isList(a) && isList(b) && !a.kind && !b.kind) return [...a, ...b];
  const [x, y] = [real(a), real(b)];
  const isFloat = operator === '/' || typeof a === 'number' || typeof b === 'number';
  if (y === 0 && ['/', '//', '%'].includes(operator)) throw new Error('This divides by zero.');
  const rest = x % y && x < 0 !== y < 0 ? (x % y) + y : x % y;
  const results: Record<string, number> = { '+': x + y, '-': x - y, '*': x * y, '/': x / y };
  if (!isFloat) Object.assign(results, { '%': rest, '//': (x - rest) / y });
  const result = results[operator] ?? refuse(`${operator}${isFloat ? ' with a float' : ''}`);
  if (isFloat ? !Number.isFinite(result) : ![x, y, result].every(Number.isSafeInteger))
    refuse('a number this large');
  return isFloat ? result : BigInt(result);
}

const stripping = (left: boolean, right: boolean) => (self: string) =>
  taking({ chars: null }, ({ chars }) => strip(self, left, right, chars));

const anyOf = (has: (part: string) => boolean) =>
  taking({ part: undefined }, ({ part }) =>
    (isList(part) && part.kind === 'tuple' ? part : [part]).map(text).some(has),
  );

const TEXT_METHODS: Record<string, (self: string) => Callable> = {
  upper: (self) => taking({}, () => self.toUpperCase()),
  lower: (self) => taking({}, () => self.toLowerCase()),
  capitalize: (self) => taking({}, () => capitalize(self)),
  title: (self) => taking({}, () => self.replace(/\p{Cased}+/gu, capitalize)),
  strip: stripping(true, true),
  lstrip: stripping(true, false),
  rstrip: stripping(false, true),
  startswith: (self) => anyOf((part) => self.startsWith(part)),
  endswith: (self) => anyOf((part) => self.endsWith(part)),
  splitlines: (self) => taking({}, () => linesOf(self)),
  format: (self) => (args, named) => braces(self, args, named),
  join: (self) => taking({ all: undefined }, ({ all }) => join(itemsOf(all).map(text), self)),
  replace: (self) =>
    taking({ old: undefined, by: undefined, count: -1n }, ({ old, by, count }) =>
      replace(self, text(old), text(by), whole(count)),
    ),
  split: (self) =>
    taking({ sep: null }, ({ sep }) =>
      sep === null
        ? self.split(new RegExp(`[${SPACE}]`)).filter(Boolean)
        : self.split(text(sep) || refuse('an empty separator')),
    ),
};

const DICT_METHODS: Record<string, (self: Dict) => Callable> = {
  items: (self) => taking({}, () => listOf('view', pairsOf(self))),
  keys: (self) => taking({}, () => listOf('view', itemsOf(self))),
  values: (self) =>
    taking({}, () =>
      listOf(
        'view',
        entriesOf(self).map(([, value]) => value),
      ),
    ),
  get: (self) =>
    taking({ key: undefined, otherwise: null }, ({ key, otherwise }) =>
      self.has(keyOf(key, self)) ? (self.get(key) ?? null) : otherwise,
    ),
};

/** Python has these too, so they must not pass for undefined. */
const OF_DICTS = /^(__.*|clear|copy|fromkeys|pop|popitem|setdefault|update)$/;
const OF_OTHERS =
  /^(__.*|is(alnum|alpha|ascii|decimal|digit|identifier|lower|numeric|printable|space|title|upper|_integer)|casefold|center|count|encode|expandtabs|r?find|format_map|r?index|[lr]just|maketrans|r?partition|remove(prefix|suffix)?|rsplit|swapcase|translate|zfill|clear|copy|extend|insert|pop|reverse|sort|real|imag|numerator|denominator|conjugate|hex|bit_\w+|\w+_bytes|as_integer_ratio)$/;

export function join(parts: string[], separator: string): string {
  spend(parts.reduce((sum, part) => sum + part.length + separator.length, 0));
  return parts.join(separator);
}

export function pairsOf(dict: Value): Value[] {
  return entriesOf(dict).map((pair) => listOf('tuple', pair));
}

function attribute(of: Value, name: Value): Value | undefined {
  if (typeof name !== 'string') return undefined;
  if (of instanceof Fields) return of.fields.get(name);
  if ((of instanceof Map ? OF_DICTS : OF_OTHERS).test(name))
    return () => refuse(`the method \`${name}\``);
  if (of instanceof Map) return own(DICT_METHODS, name)?.(of);
  if (typeof of === 'string') return own(TEXT_METHODS, name)?.(of);
  if (!isList(of) || of.kind || name !== 'append') return undefined;
  return taking({ item: undefined }, ({ item }) => {
    if (of.held) refuse('a change to a list that select or reject tests against');
    of.push(item);
    return null;
  });
}

function item(of: Value, key: Value): Value | undefined {
  if (of instanceof Map) return of.get(keyOf(key, of));
  if (!isNumber(key) || (typeof of !== 'string' && !isList(of))) return undefined;
  return (isList(of) ? of : itemsOf(of)).at(whole(key));
}

/** After a dot, Jinja looks for an attribute first. In brackets, it looks for an item first. */
export function member(of: Value, key: Value, isDotted = false): Value | undefined {
  const isLazy = isList(of) && of.kind && of.kind !== 'tuple';
  if (isLazy || of instanceof Missing || of instanceof Markup || typeof of === 'function')
    unfit(of, 'something with parts');
  const found = (isDotted ? attribute : item)(of, key);
  return found === undefined ? (isDotted ? item : attribute)(of, key) : found;
}

export function slice(of: Value, [start = null, stop = null, step = null]: Value[]): Value {
  if (typeof of !== 'string' && !(isList(of) && !of.kind)) unfit(of, 'something to slice');
  const all = itemsOf(of);
  const isReverse = step === -1n && start === null && stop === null;
  if (step !== null && !isReverse) refuse('a slice with a step');
  const part = isReverse
    ? all.reverse()
    : all.slice(whole(start ?? 0n), whole(stop ?? BigInt(all.length)));
  return typeof of === 'string' ? part.join('') : part;
}
