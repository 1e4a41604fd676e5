import { type ASTNode, Environment, Optional } from '@marcbachmann/cel-js';
import { same } from '../../base/data/diff';
import { integerOf, isObject, type Json, MAX_DEPTH, tidyNumber } from '../../base/data/json';
import { lazily } from '../../base/data/memoize';
import { parseDate, showDate } from '../../base/words/dates';
import {
  checkTextLength,
  matches,
  spend,
  spendOnLength,
  spendOnPart,
  spendOnText,
  spendOnWhole,
} from './meter';
import { addOrderHelpers } from './order';

const STEPS_IN_AN_ERROR = 100;
const TIMESTAMP = 'google.protobuf.Timestamp';

type Sortable = number | bigint | string | Date;
/** What the library hands to a macro. */
type Checker = { check(node: ASTNode, context: unknown): unknown };
type Evaluator = { run(node: ASTNode, context: unknown): unknown };

const base = lazily(createEnvironment);
const byNames = new Map<string, Environment>();

/** CEL with Rehearse's additions, and the given names as its only variables. */
export function environmentWith(names: readonly string[]): Environment {
  const key = names.join(' ');
  let environment = byNames.get(key);
  if (!environment) {
    environment = base().clone();
    for (const name of new Set(names)) environment.registerVariable(name, 'dyn');
    byNames.set(key, environment);
  }
  return environment;
}

function createEnvironment(): Environment {
  const cel = new Environment({
    homogeneousAggregateLiterals: false,
    enableOptionalTypes: true,
    // The rewrite of an expression nests deeper than what was written.
    limits: { maxDepth: 5 * MAX_DEPTH },
  });
  addMetering(cel);
  addMixedArithmetic(cel);
  addListFunctions(cel);
  addOrderHelpers(cel);
  return cel
    .registerFunction('round(dyn): double', (value) => round(value, 0n))
    .registerFunction('round(dyn, int): double', round)
    .registerFunction('string.replace(string, string): string', replace)
    .registerFunction('replace(string, string, string): string', replace)
    .registerFunction(`date(string): ${TIMESTAMP}`, toDate)
    .registerFunction(`date(${TIMESTAMP}): ${TIMESTAMP}`, (date: Date) =>
      toDate(date.toISOString().slice(0, 10)),
    )
    .registerFunction(`string(${TIMESTAMP}): string`, showDate)
    .registerFunction('_timestamp(dyn): dyn', toTimestamp)
    .registerFunction('_tidy(dyn): dyn', (value) => {
      spendOnLength(value);
      return typeof value === 'number' ? tidyNumber(value) : value;
    })
    .registerFunction('_same(dyn, dyn): bool', (a, b) => a === b || same(toJson(a), toJson(b)));
}

/** Numbers from YAML and JSON are all doubles, while `1` in an expression is an int. */
function addMixedArithmetic(cel: Environment): void {
  const operators: Record<string, (a: number, b: number) => number> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
  };
  for (const [sign, apply] of Object.entries(operators)) {
    const mixed = (a: unknown, b: unknown) => apply(Number(a), Number(b));
    cel.registerOperator(`int ${sign} double: double`, mixed);
    cel.registerOperator(`double ${sign} int: double`, mixed);
  }
  cel.registerOperator('double % double', (a: number, b: number) => a % b);
}

function addListFunctions(cel: Environment): void {
  const functions = {
    sum: (list: unknown[]) => tidyNumber(list.reduce((sum: number, x) => sum + toNumber(x), 0)),
    min: (list: Sortable[]) => sort(filled(list)).at(0),
    max: (list: Sortable[]) => sort(filled(list)).at(-1),
    sort,
  };
  for (const [name, apply] of Object.entries(functions)) {
    cel.registerFunction(`${name}(list): dyn`, apply);
    cel.registerFunction(`list.${name}(): dyn`, apply);
  }
  cel.registerFunction('list.indexOf(dyn): int', (list: unknown[], wanted) =>
    BigInt(list.findIndex((item) => same(toJson(item), toJson(wanted)))),
  );
  cel.registerFunction('min(dyn, dyn): dyn', (a, b) => functions.min([a, b]));
  cel.registerFunction('max(dyn, dyn): dyn', (a, b) => functions.max([a, b]));
}

function sort(list: Sortable[]): Sortable[] {
  const kindOf = (item: Sortable) => {
    if (item instanceof Date) return 'date';
    return typeof item === 'bigint' ? 'number' : typeof item;
  };
  const kinds = new Set<string>(list.map(kindOf));
  if (kinds.size > 1 || kinds.has('object')) {
    throw new Error('Only numbers, texts or dates, all of one kind, can be put in order');
  }
  return list.toSorted((a, b) => Number(a > b) - Number(a < b));
}

function filled<T>(list: T[]): T[] {
  if (list.length === 0) throw new Error('An empty list has no least or greatest entry');
  return list;
}

/** Halves go away from zero as they do on a bill: 2.675 is 2.68, whatever its binary form. */
function round(value: unknown, digits: bigint): number {
  const number = toNumber(value);
  const scale = 10 ** Number(digits);
  return (Math.sign(number) * Math.round(tidyNumber(Math.abs(number) * scale))) / scale + 0;
}

function replace(text: string, old: string, replacement: string): string {
  let length = text.length;
  const replaced = text.replaceAll(old, () => {
    length += replacement.length - old.length;
    checkTextLength(length);
    return replacement;
  });
  spendOnText(length);
  return replaced;
}

function toNumber(value: unknown): number {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  throw new Error(`${JSON.stringify(toJson(value))} is not a number`);
}

function toTimestamp(value: unknown): Date {
  if (value instanceof Date) return value;
  return typeof value === 'string' ? toDate(value) : new Date(toNumber(value) * 1000);
}

function toDate(text: string): Date {
  const date = parseDate(text);
  if (!date) throw new Error(`"${text}" is not a date such as 2026-03-01 or 2026-03-01T09:30:00Z`);
  return date;
}

/** The calls that `relax` puts into an expression so that its work is counted. */
function addMetering(cel: Environment): void {
  const watch = (signature: string, charge: (value: unknown, weight: number) => void) =>
    addWrapper(cel, signature, (evaluate, weight) => {
      const value = evaluate();
      charge(value, weight);
      return value;
    });

  // An error that is swallowed costs far more time than the step that raised it.
  addWrapper(cel, '_tried(ast): dyn', (evaluate) => {
    try {
      return evaluate();
    } catch (thrown) {
      spend(STEPS_IN_AN_ERROR);
      throw thrown;
    }
  });
  watch('_looped(ast, ast): dyn', (range, weight) => {
    const rounds = Array.isArray(range) ? range.length : Object.keys(range ?? {}).length;
    spend(rounds * weight);
  });
  watch('_read(ast): dyn', (value) =>
    Array.isArray(value) ? spendOnWhole(value) : spendOnLength(value),
  );
  watch('_sized(ast): dyn', (value) => {
    if (!Array.isArray(value)) spendOnLength(value);
  });
  cel.registerFunction('string._matches(string): bool', matches);
  cel.registerFunction('list<string>._join(string): string', join);
}

/** A macro keeps the type of what it wraps, and costs no look-up among overloads. */
function addWrapper(
  cel: Environment,
  signature: string,
  around: (evaluate: () => unknown, weight: number) => unknown,
): void {
  cel.registerFunction(signature, ({ args: [inner, weight] }: { args: [ASTNode, ASTNode?] }) => ({
    async: false,
    typeCheck: (checker: Checker, _: unknown, context: unknown) => checker.check(inner, context),
    evaluate: (evaluator: Evaluator, _: unknown, context: unknown) =>
      around(() => evaluator.run(inner, context), Number(weight?.args)),
  }));
}

function join(parts: unknown[], separator: string): string {
  let length = 0;
  for (const part of parts) {
    if (typeof part !== 'string') throw new Error('Only a list of texts can be joined');
    length += part.length + separator.length;
  }
  spendOnText(length);
  return parts.join(separator);
}

/** A CEL value as JSON. A value that is JSON already comes back as itself, not as a copy. */
export function toJson(value: unknown): Json {
  spendOnPart(value);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'bigint') return integerOf(value);
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new Error(`The result is ${value}: was it divided by zero?`);
    return value;
  }
  if (value instanceof Date) return showDate(value);
  if (value instanceof Optional) return toJson(value.orValue(null));
  if (Array.isArray(value)) {
    const items = value.map(toJson);
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    const entries = Object.entries(value).map(([key, item]) => [key, toJson(item)] as const);
    return entries.every(([key, item]) => item === value[key])
      ? value
      : Object.fromEntries(entries);
  }
  return String(value);
}
