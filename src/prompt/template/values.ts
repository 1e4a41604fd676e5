// Python's values, as far as a prompt needs them. An int is a bigint, and a float is a number.

export type Value =
  null | boolean | bigint | number | string | List | Dict | Callable | Missing | Markup | Fields;

/**
 * With no `kind` it is a list. A generator is `used` once something has read it. A list is
 * `held` once a generator tests against it, which Jinja does only when the generator is read.
 */
export type List = Value[] & {
  kind?: 'tuple' | 'view' | 'range' | 'generator';
  used?: true;
  held?: true;
};

/** JavaScript puts keys like "2" first, so a `numbered` dict has lost its order and key types. */
export type Dict = Map<Value, Value> & { numbered?: boolean };

export type Named = Map<string, Value>;
export type Callable = (args: Value[], named: Named) => Value;

/** Jinja's Undefined. */
export class Missing {
  constructor(
    readonly name = 'the value',
    readonly onPrint?: () => void,
  ) {}
}

/** What `tojson` and `safe` give. Python escapes any text that is added to it. */
export class Markup {
  constructor(readonly text: string) {}
}

/** A namespace, or `loop`. */
export class Fields {
  constructor(readonly fields: Named) {}
}

export function refuse(what: string): never {
  throw new Error(
    `Rehearse cannot render ${what}. Write it another way, or have your program print the prompt: \`prompt: {command: …}\`.`,
  );
}

/** In characters handled, of which a step counts as `STEP`. It ends a render within a second or so. */
const MAX_WORK = 50_000_000;
export const STEP = 50;
let work = 0;

export function startWork(): void {
  work = 0;
}

export function spend(amount: number): void {
  work += Math.max(amount, 0);
  if (work > MAX_WORK) throw new Error('This template takes over a million steps, the limit.');
}

export function listOf(kind: List['kind'], items: Value[]): List {
  return Object.assign(items, { kind });
}

export const isList = (value: Value): value is List => Array.isArray(value);

export const isNumber = (value: Value): value is bigint | number | boolean =>
  ['bigint', 'number', 'boolean'].includes(typeof value);

/** Stops at a value that an operation does not take. */
export function unfit(value: Value, as: string): never {
  if (value instanceof Missing) throw new Error(`\`${value.name}\` has no value.`);
  if (typeof value === 'function') refuse('a method with no call (for a key, write x["items"])');
  if (value instanceof Markup) refuse(`the result of tojson or safe as ${as}`);
  if (value instanceof Fields) refuse(`a loop or namespace as ${as}`);
  const isLazy = isList(value) && value.kind && value.kind !== 'tuple';
  return refuse(
    `${isLazy ? `a ${value.kind} (add |list)` : `\`${repr(value).slice(0, 40)}\``} used as ${as}`,
  );
}

export const text = (value: Value) => (typeof value === 'string' ? value : unfit(value, 'text'));

export const whole = (value: Value) =>
  typeof value === 'bigint' ? Number(value) : unfit(value, 'a whole number');

export const real = (value: Value) => (isNumber(value) ? Number(value) : unfit(value, 'a number'));

export function isTrue(value: Value): boolean {
  if (isList(value)) return value.kind === 'generator' || value.length > 0;
  if (value instanceof Map) return value.size > 0;
  if (value instanceof Markup) return value.text !== '';
  return !(value instanceof Missing) && Boolean(value);
}

export function itemsOf(value: Value): Value[] {
  if (value instanceof Missing) return [];
  if (typeof value === 'string') {
    spend(value.length * 10);
    return [...value];
  }
  if (value instanceof Map) return entriesOf(value).map(([key]) => key);
  if (!isList(value)) return unfit(value, 'a list');
  if (value.used) refuse('a second use of a generator (add |list)');
  if (value.kind === 'generator') value.used = true;
  spend(value.length * 10);
  return [...value];
}

export function entriesOf(value: Value): [Value, Value][] {
  if (!(value instanceof Map)) return unfit(value, 'a dict');
  if (value.numbered) refuse('the keys of a variable whose keys are numbers');
  spend(value.size * STEP);
  return [...value];
}

export function keyOf(key: Value, dict?: Dict): Value {
  if (dict?.numbered && typeof key !== 'string') refuse('a variable whose keys are numbers');
  const isKey = ['string', 'bigint'].includes(typeof key) || key === null;
  return isKey || (dict && key instanceof Missing) ? key : unfit(key, 'a key');
}

export function str(value: Value): string {
  if (value instanceof Missing) {
    value.onPrint?.();
    return '';
  }
  const shown = value instanceof Markup ? value.text : value;
  if (typeof shown !== 'string') return repr(shown);
  spend(shown.length);
  return shown;
}

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\' };

export function repr(value: Value): string {
  spend(STEP);
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) refuse('a number that is not finite');
    const size = Math.abs(value);
    if (size >= 1e16 || (size > 0 && size < 1e-4))
      return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
    return Object.is(value, -0) ? '-0.0' : Number.isInteger(value) ? `${value}.0` : String(value);
  }
  if (typeof value === 'string') {
    spend(value.length * 4);
    const quote = value.includes("'") && !value.includes('"') ? '"' : "'";
    const escaped = value.replace(/(?! )[\\\p{C}\p{Z}]/gu, (character) => {
      const hex = (character.codePointAt(0) ?? 0).toString(16);
      const [mark, width] = hex.length > 4 ? ['U', 8] : hex.length > 2 ? ['u', 4] : ['x', 2];
      return ESCAPES[character] ?? `\\${mark}${hex.padStart(width, '0')}`;
    });
    return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
  }
  if (value instanceof Map)
    return `{${entriesOf(value)
      .map((entry) => entry.map(repr).join(': '))
      .join(', ')}}`;
  if (!isList(value) || (value.kind && value.kind !== 'tuple')) return unfit(value, 'text');
  const items = value.map(repr).join(', ');
  return value.kind ? `(${items}${value.length === 1 ? ',' : ''})` : `[${items}]`;
}

export function equals(a: Value, b: Value): boolean {
  spend(STEP + (typeof a === 'string' ? a.length / 10 : 0));
  for (const side of [a, b]) {
    const isLazy = isList(side) && side.kind && side.kind !== 'tuple';
    if (isLazy || side instanceof Markup) unfit(side, 'something to compare');
  }
  if (isNumber(a) && isNumber(b)) return Number(a) === Number(b);
  if (isList(a) && isList(b))
    return (
      a.kind === b.kind && a.length === b.length && a.every((x, at) => equals(x, b[at] ?? null))
    );
  if (a instanceof Map && b instanceof Map)
    return (
      a.size === b.size && entriesOf(a).every(([k, x]) => b.has(k) && equals(x, b.get(k) ?? null))
    );
  return a === b || (a instanceof Missing && b instanceof Missing);
}

export function compare(a: Value, b: Value): number {
  if (isNumber(a)) return Math.sign(Number(a) - real(b));
  const [left, right] = [text(a), text(b)];
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  spend(STEP + at);
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Gives a function Python's keyword arguments. Each key is a parameter, with its default. */
export function taking<Defaults extends Record<string, Value | undefined>>(
  defaults: Defaults,
  run: (given: Record<keyof Defaults, Value>) => Value,
): Callable {
  const names = Object.keys(defaults);
  return (args, named) => {
    if (args.length > names.length) refuse(`a call with ${args.length} arguments`);
    for (const name of named.keys())
      if (names.indexOf(name) < args.length) refuse(`the argument \`${name}\``);
    const given = names.map((name, at) => {
      const value = [args[at], named.get(name), defaults[name]].find((x) => x !== undefined);
      if (value === undefined) throw new Error(`The argument \`${name}\` is missing.`);
      return [name, value];
    });
    return run(Object.fromEntries(given));
  };
}

/** Looks in a table by a name from a template, which may be `constructor`. */
export function own<Entry>(table: Record<string, Entry>, name: string): Entry | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
