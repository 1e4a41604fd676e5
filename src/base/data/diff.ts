import { pairUp } from './collections';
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
  /** Texts are compared in one Unicode form, and `unordered` may name a map. tau2-bench does neither. */
  lenient?: boolean;
  /** Only the keys that `expected` gives count, at any depth. A list must still be whole. */
  partial?: boolean;
  /** Whether two texts that differ stand for one value. */
  synonyms?(expected: string, actual: string, path: Path): boolean;
}

export const PLAIN_RULES: CompareRules = {
  ignore: [],
  unordered: [],
  tolerance: 1e-9,
  lenient: true,
};

/** Parts that two versions share are not visited, so the cost follows the size of the change. */
export function diff(
  expected: Json | undefined,
  actual: Json | undefined,
  rules = PLAIN_RULES,
  path: Path = [],
): Difference[] {
  if (Object.is(expected, actual) || covers(rules.ignore, path)) return [];
  if (isObject(expected) && isObject(actual)) return diffMaps(expected, actual, rules, path);
  if (isList(expected) && isList(actual)) {
    if (covers(rules.unordered, path))
      return diffUnordered([...expected.entries()], [...actual.entries()], rules, path);
    const longer = expected.length > actual.length ? expected : actual;
    return diffEntries([...longer.keys()], expected, actual, rules, path);
  }
  if (typeof expected === 'string' && typeof actual === 'string' && rules.lenient) {
    if (expected.normalize() === actual.normalize()) return [];
    if (rules.synonyms?.(expected, actual, path)) return [];
  }
  if (typeof expected === 'number' && typeof actual === 'number' && rules.tolerance > 0) {
    if (Math.abs(expected - actual) <= rules.tolerance) return [];
  }
  return [difference(path, expected, actual)];
}

export function same(a: Json | undefined, b: Json | undefined, rules = PLAIN_RULES): boolean {
  return diff(a, b, rules).length === 0;
}

function diffMaps(
  expected: JsonObject,
  actual: JsonObject,
  rules: CompareRules,
  path: Path,
): Difference[] {
  const changed = changedKeys(expected, actual);
  if (rules.lenient && changed.some((key) => key !== key.normalize())) {
    const normal = (map: JsonObject) =>
      Object.fromEntries(Object.entries(map).map(([key, value]) => [key.normalize(), value]));
    const [left, right] = [normal(expected), normal(actual)];
    // A map that has a key in both forms would lose an entry.
    const size = (...maps: JsonObject[]) => maps.flatMap(Object.keys).length;
    if (size(left, right) === size(expected, actual)) return diffMaps(left, right, rules, path);
  }
  const entriesOf = (map: JsonObject) =>
    changed.flatMap((key): Entry[] => (Object.hasOwn(map, key) ? [[key, map[key] as Json]] : []));
  if (rules.lenient && covers(rules.unordered, path))
    return diffUnordered(entriesOf(expected), entriesOf(actual), rules, path);
  const keys = rules.partial ? changed.filter((key) => Object.hasOwn(expected, key)) : changed;
  return diffEntries(keys, expected, actual, rules, path);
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
  return keys
    .filter((key) => !Object.is(child(expected, key), child(actual, key)))
    .flatMap((key) => diff(child(expected, key), child(actual, key), rules, [...path, key]));
}

type Entry = [key: string | number, value: Json];

/** Equal entries cancel out wherever they stand. What is left is compared field by field. */
function diffUnordered(
  expected: readonly Entry[],
  actual: readonly Entry[],
  rules: CompareRules,
  path: Path,
): Difference[] {
  const gap = ([key, value]: Entry, other?: Entry) =>
    diff(value, other?.[1], rules, [...path, key]);
  const { missing, spare } = pairUp(expected, actual, (a, b) => gap(a, b).length === 0);
  const extra = spare
    .slice(missing.length)
    .filter(([key]) => !rules.partial || typeof key === 'number');
  return [
    ...missing.flatMap((entry, index) => gap(entry, spare[index])),
    ...extra.flatMap(([key, value]) => diff(undefined, value, rules, [...path, key])),
  ];
}

export function covers(patterns: readonly Path[], path: Path): boolean {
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
