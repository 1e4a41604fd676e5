// Keys that the schema knows, but at another level.

import type * as z from 'zod';
import { same } from '../../base/data/diff';
import { isList, isObject, type Json, type Path, valueAt } from '../../base/data/json';
import { branches, type JsonSchema, propertiesOf, schemaAt } from '../../base/data/json-schema';
import { memoize } from '../../base/data/memoize';
import { error, type Fix, isError } from '../../base/text/finding';
import { nearest } from '../../base/text/suggest';
import { listOf } from '../../base/text/wording';
import { parseYaml } from './parse';
import type { YamlValue } from './value';

/** In a path through a schema, these stand for any entry of a list, and any name in a map. */
const [ENTRY, NAME] = [-1, 'NAME'];

/** A value, with the schema that it was checked against. */
interface Checked {
  root: YamlValue;
  schema: z.ZodType;
  shape: JsonSchema;
}

/** Each map of fixed keys that a schema has, at any depth. */
const levelsOf = memoize((shape: JsonSchema): { path: Path; keys: string[] }[] => {
  const properties = propertiesOf(shape);
  const others = branches(shape).flatMap(({ items, additionalProperties: named }) => [
    ...(items ? [[ENTRY, items] as const] : []),
    ...(typeof named === 'object' ? [[NAME, named] as const] : []),
  ]);
  const below = [...properties, ...others].flatMap(([step, inner]) =>
    levelsOf(inner).map(({ path, keys }) => ({ path: [step, ...path], keys })),
  );
  return [{ path: [], keys: [...properties.keys()] }, ...below];
});

/** The nearest places to `path` at which `key` is known. */
export function homesOf(key: string, path: Path, shape: JsonSchema): Path[] {
  const homes = levelsOf(shape)
    .filter(({ keys }) => keys.includes(key))
    .map(({ path: home }) => {
      const parts = home.findIndex((step, at) => {
        if (step === ENTRY) return typeof path[at] !== 'number';
        return step === NAME ? typeof path[at] !== 'string' : step !== path[at];
      });
      const shared = parts < 0 ? home.length : parts;
      const steps = path.length + home.length - 2 * shared;
      return { home: [...path.slice(0, shared), ...home.slice(shared)], steps };
    });
  const fewest = Math.min(...homes.map(({ steps }) => steps));
  // At no distance, it belongs to another form of the same map.
  return homes.flatMap(({ home, steps }) => (steps === fewest && steps > 0 ? [home] : []));
}

/** The finding for a key that belongs at one of the `possible` places, unless it is more likely a slip for a key of its own level. */
export function misplaced(key: string, path: Path, possible: Path[], checked: Checked) {
  const { root, shape } = checked;
  // What is written as a text, such as a prompt's path, has no room for a key.
  const roomy = possible.filter((one) => typeof valueAt(root.read(shape), one) !== 'string');
  const homes = roomy.length > 0 ? roomy : possible;
  const [home = []] = homes;
  const isCertain = homes.length === 1 && !home.includes(ENTRY) && !home.includes(NAME);
  const fix = isCertain ? movingFix(key, path, home, checked) : undefined;
  const guess = nearest(key, [...propertiesOf(schemaAt(shape, path)).keys()]);
  const value = root.read(shape);
  if (!fix && guess && improves(checked, value, moved(value, [...path, key], [...path, guess])))
    return undefined;
  const places = listOf([...new Set(homes.map((one) => placeName(one, path)))], 'or');
  return error(
    root.at(...path, key).keyLocation,
    'unknown-key',
    `"${key}" belongs ${places}.`,
    fix,
  );
}

function placeName(home: Path, path: Path): string {
  const keys = (steps: Path) => steps.filter((step) => typeof step === 'string');
  if (home.every((step, at) => step === path[at]))
    return `beside "${keys(path.slice(home.length))[0]}", not under it`;
  return `${typeof home.at(-1) === 'number' ? 'in an entry of' : 'under'} "${keys(home).join('.')}"`;
}

/** It is offered only once the new text has been read back, and has the same values and no new error. */
function movingFix(key: string, path: Path, home: Path, checked: Checked): Fix | undefined {
  const { root, shape } = checked;
  const margin = ' '.repeat(root.extent.column - 1);
  const before = parsed(margin + root.typed);
  const text = before && withKeyMoved(margin + root.typed, before, [...path, key], home);
  const after = text && parsed(text);
  if (!before || !after) return undefined;
  const wanted = moved(before.read(), [...path, key], [...home, key]);
  if (wanted === undefined || !same(wanted, after.read())) return undefined;
  if (!improves(checked, before.read(shape), after.read(shape))) return undefined;
  return {
    title: `Move "${key}" ${placeName(home, path).split(',')[0]}`,
    location: root.extent,
    text: text.trim(),
  };
}

function parsed(text: string): YamlValue | undefined {
  const { documents, findings } = parseYaml('', text);
  return findings.some(isError) ? undefined : documents[0];
}

/** Moves whole lines, so that comments and quotes stay as they were typed. */
function withKeyMoved(text: string, root: YamlValue, from: Path, home: Path): string {
  const lines = text.split('\n');
  const { keyLocation: start, extent } = root.at(...from);
  const last = Math.max(start.line, extent.endLine);
  const taken = lines.slice(start.line - 1, last).map((line) => line.slice(start.column - 1));
  const depth = home.findIndex(
    (step, at) => typeof step === 'string' && !root.at(...home.slice(0, at)).get(step),
  );
  const missing = depth < 0 ? [] : home.slice(depth);
  const into = root.at(...home.slice(0, home.length - missing.length));
  const { column, endLine, endColumn } = into.extent;
  const end = lines[endLine - 1] ?? '';
  const kept: (string | undefined)[] = lines.map((line, at) =>
    at >= start.line - 1 && at < last ? undefined : line,
  );
  if (into.typed.startsWith('{')) {
    const opened = end.slice(0, endColumn - 2).replace(/,?\s*$/, '');
    const comma = opened.endsWith('{') ? '' : ',';
    kept[endLine - 1] = `${opened}${comma} ${taken.join(' ')} ${end.slice(endColumn - 2)}`;
  } else {
    const indent = into.kind === 'empty' ? into.keyLocation.column + 1 : column - 1;
    const at = (level: number) => ' '.repeat(indent + 2 * level);
    const added = [
      ...missing.map((step, level) => `${at(level)}${step}:`),
      ...taken.map((line) => line && at(missing.length) + line),
    ];
    kept[endLine - 1] = [kept[endLine - 1] ?? [], added].flat().join('\n');
  }
  return kept.filter((line) => line !== undefined).join('\n');
}

/** Nothing, if the place to move to is taken. */
function moved(value: Json, from: Path, to: Path): Json | undefined {
  if (valueAt(value, to) !== undefined) return undefined;
  return withValue(withValue(value, from, undefined), to, valueAt(value, from));
}

function withValue(
  whole: Json | undefined,
  [step, ...rest]: Path,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  if (isList(whole))
    return whole.map((item, at) => (at === step ? (withValue(item, rest, value) ?? null) : item));
  const { [step]: old, ...others } = isObject(whole) ? whole : ({} as Record<string, Json>);
  const inner = withValue(old, rest, value);
  return inner === undefined ? others : { ...others, [step]: inner };
}

/** Whether a change brings no new issue. Other unknown keys are there before and after. */
function improves({ schema }: Checked, before: Json, after: Json | undefined): boolean {
  const issuesOf = (value: Json) =>
    (schema.safeParse(value).error?.issues ?? []).flatMap((issue) =>
      (issue.code === 'unrecognized_keys' ? issue.keys : ['']).map(
        (key) => `${issue.code} ${issue.path} ${key}`,
      ),
    );
  const known = issuesOf(before);
  return after !== undefined && issuesOf(after).every((issue) => known.includes(issue));
}
