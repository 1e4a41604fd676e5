import { isList, isObject, type Json, type JsonObject, MAX_DEPTH } from '../../../base/data/json';

/** The list that attributes such as `prefix.0.role` spell, or else what stands under `prefix` itself. */
export function listUnder(attributes: JsonObject, prefix: string): Json | undefined {
  const start = `${prefix}.`;
  const entries: [string, Json][] = [];
  for (const key in attributes)
    if (key.startsWith(start) && /\d/.test(key[start.length] ?? ''))
      entries.push([key.slice(start.length), attributes[key] ?? null]);
  if (entries.length > 0) return nested(entries, 0);
  const whole = attributes[prefix];
  return isList(whole)
    ? whole.map((one) => (isObject(one) ? nested(Object.entries(one), 0) : one))
    : whole;
}

function nested(entries: readonly [string, Json][], depth: number): Json {
  const groups = new Map<string, [string, Json][]>();
  for (const [path, value] of entries) {
    const dot = path.indexOf('.');
    if (!path || depth > MAX_DEPTH) return value;
    const key = dot < 0 ? path : path.slice(0, dot);
    const group = groups.get(key) ?? [];
    group.push([dot < 0 ? '' : path.slice(dot + 1), value]);
    groups.set(key, group);
  }
  // An object gives keys that are numbers in their order as numbers.
  const value = Object.fromEntries([...groups].map(([key, own]) => [key, nested(own, depth + 1)]));
  return [...groups.keys()].every((key) => /^\d+$/.test(key)) ? Object.values(value) : value;
}
