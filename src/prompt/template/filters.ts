// Jinja's filters and tests. The parameters have Jinja's names, since templates use them.

import { COMPARISONS, join, member, operate, pairsOf } from './operators';
import { capitalize, fixed, linesOf, percent, replace, SPACE, strip, toJson } from './strings';
import {
  type Callable,
  compare,
  equals,
  Fields,
  isList,
  isNumber,
  isTrue,
  itemsOf,
  keyOf,
  listOf,
  Markup,
  Missing,
  type Named,
  own,
  real,
  refuse,
  STEP,
  spend,
  str,
  taking,
  text,
  unfit,
  type Value,
  whole,
} from './values';

type Filter = (value: Value) => Callable;

const WORD = new RegExp(`[^-({[<${SPACE}]+`, 'gu');

const plain = (run: (value: Value) => Value) => (value: Value) => taking({}, () => run(value));

const isSequence = (value: Value) =>
  typeof value === 'string' || isList(value) || value instanceof Map || value instanceof Missing;

const TESTS: Record<string, (value: Value) => boolean> = {
  defined: (value) => !(value instanceof Missing),
  undefined: (value) => value instanceof Missing,
  none: (value) => value === null,
  true: (value) => value === true,
  false: (value) => value === false,
  boolean: (value) => typeof value === 'boolean',
  integer: (value) => typeof value === 'bigint',
  float: (value) => typeof value === 'number',
  number: isNumber,
  string: (value) => typeof value === 'string' || value instanceof Markup,
  mapping: (value) => value instanceof Map,
  iterable: (value) =>
    value instanceof Markup || value instanceof Fields ? unfit(value, 'a list') : isSequence(value),
  sequence: (value) =>
    value instanceof Markup ||
    (isSequence(value) && !(isList(value) && ['view', 'generator'].includes(value.kind ?? ''))),
  odd: (value) => whole(value) % 2 !== 0,
  even: (value) => whole(value) % 2 === 0,
};

const SIGNS: Record<string, string> = {
  eq: '==',
  equalto: '==',
  ne: '!=',
  lt: '<',
  lessthan: '<',
  le: '<=',
  gt: '>',
  greaterthan: '>',
  ge: '>=',
};

export function passes(name: string, value: Value, args: Value[]): boolean {
  const [other = null] = args;
  const test = args.length === 0 && own(TESTS, name);
  if (test) return test(value);
  const comparison = args.length === 1 && own(COMPARISONS, own(SIGNS, name) ?? name);
  if (comparison) return comparison(value, other);
  if (name !== 'divisibleby' || args.length !== 1) refuse(`the test \`${name}\``);
  return operate('%', BigInt(whole(value)), other) === 0n;
}

/** The value at a path such as `address.city`. */
function at(value: Value, path: Value): Value {
  if (path === null) return value;
  return str(path)
    .split('.')
    .reduce<Value>((of, key) => {
      spend(STEP);
      const found = member(of, /^\d+$/.test(key) ? BigInt(key) : key);
      return found === undefined ? new Missing(key) : found;
    }, value);
}

const folded = (value: Value, isExact: Value) =>
  typeof value === 'string' && !isTrue(isExact) ? str(value).toLowerCase() : value;

function sorted(items: Value[], path: Value, isExact: Value, reverse: Value): Value[] {
  if (str(path).includes(',')) refuse('a sort by several attributes');
  const key = (item: Value) => folded(at(item, path), isExact);
  return items.sort((a, b) => compare(key(a), key(b)) * (isTrue(reverse) ? -1 : 1));
}

const firstOf = ([first = new Missing('the first item')]: Value[]) => first;

const extreme = (isMax: boolean) => (value: Value) =>
  taking({ case_sensitive: false, attribute: null }, (given) =>
    firstOf(sorted(itemsOf(value), given.attribute, given.case_sensitive, isMax)),
  );

/** Jinja takes any false value for an empty list here. */
const generate = (value: Value, from: (items: Value[]) => Value[]) =>
  listOf('generator', from(isTrue(value) ? itemsOf(value) : []));

const selecting =
  (keep: boolean, byAttribute: boolean): Filter =>
  (value) =>
  (args, named) => {
    if (named.size > 0) refuse('a test with named arguments');
    const [path = null, test, ...rest] = byAttribute ? args : [null, ...args];
    for (const other of rest) if (isList(other)) other.held = true;
    const holds = (item: Value) =>
      test === undefined ? isTrue(item) : passes(text(test), item, rest);
    return generate(value, (items) => items.filter((item) => holds(at(item, path)) === keep));
  };

const settled = (value: Value) =>
  isList(value) && value.kind === 'generator' ? unfit(value, 'a list') : value;

function lengthOf(value: Value): Value {
  settled(value);
  if (value instanceof Map) return BigInt(value.size);
  return BigInt((isList(value) ? value : itemsOf(value)).length);
}

/** Python reads more forms of number than these, so only what is plainly none gets the default. */
function numberIn(value: Value): number | undefined {
  if (value === null) return undefined;
  if (typeof value !== 'string') return real(value);
  if (/^ *[-+]?\d{1,15}(\.\d+)? *$/.test(value)) return Number(value);
  return /\p{N}|inf|nan/iu.test(value) ? unfit(value, 'a number') : undefined;
}

const orDefault: Filter = (value) =>
  taking({ default_value: '', boolean: false }, (given) =>
    value instanceof Missing || (isTrue(given.boolean) && !isTrue(value))
      ? given.default_value
      : value,
  );

const spaces = (width: Value) => text(typeof width === 'string' ? width : operate('*', ' ', width));

const FILTERS: Record<string, Filter> = {
  default: orDefault,
  d: orDefault,
  length: plain(lengthOf),
  count: plain(lengthOf),
  string: plain(str),
  safe: plain((value) => new Markup(str(value))),
  upper: plain((value) => str(value).toUpperCase()),
  lower: plain((value) => str(value).toLowerCase()),
  capitalize: plain((value) => capitalize(str(value))),
  title: plain((value) =>
    str(value).replace(
      WORD,
      ([first = '', ...rest]) => first.toUpperCase() + rest.join('').toLowerCase(),
    ),
  ),
  trim: (value) => taking({ chars: null }, ({ chars }) => strip(str(value), true, true, chars)),
  replace: (value) =>
    taking({ old: undefined, new: undefined, count: null }, (given) =>
      replace(str(value), str(given.old), str(given.new), whole(given.count ?? -1n)),
    ),
  format: (value) => (args, named) =>
    named.size > 0 ? refuse('a format with named values') : percent(str(value), args),
  indent: (value) =>
    taking({ width: 4n, first: false, blank: false }, ({ width, first, blank }) => {
      const margin = spaces(width);
      const lines = linesOf(`${text(value)}\n`);
      spend(lines.length * (margin.length + STEP));
      return lines
        .map((line, index) =>
          (index ? line || isTrue(blank) : isTrue(first)) ? margin + line : line,
        )
        .join('\n');
    }),
  truncate: (value) =>
    taking({ length: 255n, killwords: false, end: '...', leeway: 5n }, (given) => {
      const all = itemsOf(text(value));
      const room = whole(given.length) - itemsOf(text(given.end)).length;
      if (room < 0) throw new Error('The length is less than that of the ending.');
      if (all.length <= whole(given.length) + whole(given.leeway)) return value;
      const kept = all.slice(0, room);
      const space = isTrue(given.killwords) ? -1 : kept.lastIndexOf(' ');
      return (space < 0 ? kept : kept.slice(0, space)).join('') + text(given.end);
    }),
  tojson: (value) =>
    taking(
      { indent: null },
      ({ indent }) =>
        new Markup(
          toJson(
            value,
            indent === null
              ? undefined
              : spaces(indent).replace(/[<>&']/, () => refuse('this indent')),
          ),
        ),
    ),
  abs: plain((value) =>
    typeof value === 'number' ? Math.abs(value) : operate('*', value, real(value) < 0 ? -1n : 1n),
  ),
  int: (value) =>
    taking({ default: 0n }, (given) => {
      const number = numberIn(value);
      return number === undefined ? given.default : operate('+', BigInt(Math.trunc(number)), 0n);
    }),
  float: (value) => taking({ default: 0 }, (given) => numberIn(value) ?? given.default),
  round: (value) =>
    taking({ precision: 0n, method: 'common' }, ({ precision, method }) => {
      if (whole(precision) < 0 || whole(precision) > 15) refuse('this precision');
      const scale = 10 ** whole(precision);
      if (method === 'ceil' || method === 'floor')
        return (Math[method](real(value) * scale) + 0) / scale;
      if (method !== 'common') unfit(method, 'a way to round');
      return typeof value === 'number'
        ? Number(fixed(value, whole(precision)))
        : operate('+', value, 0n);
    }),
  list: plain(itemsOf),
  items: plain((value) => listOf('generator', value instanceof Missing ? [] : pairsOf(value))),
  first: plain((value) => firstOf(itemsOf(value))),
  last: plain((value) => firstOf(itemsOf(settled(value)).slice(-1))),
  reverse: plain((value) => {
    const items = itemsOf(value).reverse();
    if (typeof value === 'string') return items.join('');
    return isList(value) && value.kind === 'generator' ? items : listOf('generator', items);
  }),
  join: (value) =>
    taking({ d: '', attribute: null }, ({ d, attribute }) => {
      if (value instanceof Missing) return str(value);
      return join(
        itemsOf(value).map((item) => str(at(item, attribute))),
        str(d),
      );
    }),
  sum: (value) =>
    taking({ attribute: null, start: 0n }, ({ attribute, start }) =>
      itemsOf(value).reduce((sum, item) => {
        spend(isList(sum) ? sum.length * 10 : 0);
        return operate('+', sum, at(item, attribute));
      }, start),
    ),
  min: extreme(false),
  max: extreme(true),
  sort: (value) =>
    taking({ reverse: false, case_sensitive: false, attribute: null }, (given) =>
      sorted(itemsOf(value), given.attribute, given.case_sensitive, given.reverse),
    ),
  dictsort: (value) =>
    taking({ case_sensitive: false, by: 'key', reverse: false }, (given) =>
      sorted(
        pairsOf(value),
        equals(given.by, 'value') ? 1n : 0n,
        given.case_sensitive,
        given.reverse,
      ),
    ),
  unique: (value) =>
    taking({ case_sensitive: false, attribute: null }, (given) => {
      const seen = new Set<Value>();
      const isNew = (item: Value) =>
        seen.size < seen.add(keyOf(folded(at(item, given.attribute), given.case_sensitive))).size;
      return listOf('generator', itemsOf(value).filter(isNew));
    }),
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
  map: (value) => (args, named) => {
    const [name, ...rest] = args;
    if (name !== undefined)
      return generate(value, (items) => items.map((item) => filter(text(name), item, rest, named)));
    return taking({ attribute: undefined, default: null }, (given) =>
      generate(value, (items) =>
        items
          .map((item) => at(item, given.attribute))
          .map((item) => (item instanceof Missing ? (given.default ?? item) : item)),
      ),
    )(args, named);
  },
};

export function filter(name: string, value: Value, args: Value[], named: Named): Value {
  const run = own(FILTERS, name) ?? refuse(`the filter \`${name}\``);
  spend(STEP + (typeof value === 'string' ? value.length * 4 : 0));
  if (!(value instanceof Markup) || ['default', 'd'].includes(name)) return run(value)(args, named);
  if (['safe', 'string', 'trim', 'indent', 'upper', 'lower'].includes(name))
    return new Markup(str(filter(name, value.text, args, named)));
  return ['length', 'replace'].includes(name)
    ? filter(name, value.text, args, named)
    : unfit(value, `the input of \`${name}\``);
}
