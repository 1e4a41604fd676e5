import { child, isList, isObject, type Json, type JsonObject, type Path } from './json';

/** One field on which two values disagree. A side that lacks the field is left out. */
export interface Difference {
  path: Path;
  expected?: Json;
  actual?: Json;
}

/** Patterns are paths in which `*` stands for any one key or index. */
export interface CompareRules {
  ignore: readonly Path[];
  unordered: readonly Path[];
  /** How far apart two numbers may be. Zero asks for the very same number, sign of zero too. */
  tolerance: number;
}

export const PLAIN_RULES: CompareRules = { ignore: [], unordered: [], tolerance: 1e-9 };

/** Parts that two versions share are not visited, so the cost follows the size of the change. */
export function diff(
  expected: Json | undefined,
  actual: Json | undefined,
  rules = PLAIN_RULES,
  path: Path = [],
): Difference[] {
  if (Object.is(expected, actual) || covers(rules.ignore, path)) return [];
  if (isObject(expected) && isObject(actual)) {
    return diffEntries(changedKeys(expected, actual), expected, actual, rules, path);
  }
  if (isList(expected) && isList(actual)) {
    if (covers(rules.unordered, path)) return diffUnordered(expected, actual, rules, path);
    const longer = expected.length > actual.length ? expected : actual;
    return diffEntries([...longer.keys()], expected, actual, rules, path);
  }
  if (typeof expected === 'number' && typeof actual === 'number' && rules.tolerance > 0) {
    if (Math.abs(expected - actual) <= rules.tolerance) return [];
  }
  return [difference(path, expected, actual)];
}

export function same(a: Json | undefined, b: Json | undefined, rules = PLAIN_RULES): boolean {
  return diff(a, b, rules).length === 0;
}

/** Like `diff`, but only the keys that `expected` gives count, at any depth. */
export function diffGiven(expected: Json, actual: Json | undefined): Difference[] {
  return diff(expected, actual).filter(
    (found) => found.expected !== undefined || typeof found.path.at(-1) === 'number',
  );
}

/** This is the hot loop of grading: a map of a thousand records, of which one has changed. */
function changedKeys(expected: JsonObject, actual: JsonObject): string[] {
  const keys = Object.keys(actual);
  const changed = keys.filter((key) => !Object.is(expected[key], actual[key]));
  const added = changed.filter((key) => !Object.hasOwn(expected, key));
  const had = Object.keys(expected);
  if (added.length === 0 && had.length === keys.length) return changed;
  return [...had.filter((key) => !Object.is(expected[key], actual[key])), ...added];
}

function diffEntries(keys: Path, expected: Json, actual: Json, rules: CompareRules, path: Path) {
  const found: Difference[] = [];
  for (const key of keys) {
    const left = child(expected, key);
    const right = child(actual, key);
    if (!Object.is(left, right)) found.push(...diff(left, right, rules, [...path, key]));
  }
  return found;
}

/** Equal entries cancel out wherever they stand. What is left is compared field by field. */
function diffUnordered(
  expected: readonly Json[],
  actual: readonly Json[],
  rules: CompareRules,
  path: Path,
): Difference[] {
  const spare = new Map(actual.entries());
  const unmatched: [index: number, item: Json][] = [];
  for (const [index, item] of expected.entries()) {
    const at = twinAmong(spare, item, rules, [...path, index]);
    if (at === undefined) unmatched.push([index, item]);
    else spare.delete(at);
  }
  const extra = [...spare];
  return [
    ...unmatched.flatMap(([index, item], n) => diff(item, extra[n]?.[1], rules, [...path, index])),
    ...extra
      .slice(unmatched.length)
      .flatMap(([index, item]) => diff(undefined, item, rules, [...path, index])),
  ];
}

function twinAmong(others: ReadonlyMap<number, Json>, item: Json, rules: CompareRules, path: Path) {
  for (const [at, other] of others) if (diff(item, other, rules, path).length === 0) return at;
  return undefined;
}

function covers(patterns: readonly Path[], path: Path): boolean {
  return patterns.some(
    (pattern) =>
      pattern.length === path.length &&
      pattern.every((key, index) => key === '*' || String(key) === String(path[index])),
  );
}

function difference(path: Path, expected: Json | undefined, actual: Json | undefined): Difference {
  return {
    path,
    ...(expected !== undefined && { expected }),
    ...(actual !== undefined && { actual }),
  };
}
