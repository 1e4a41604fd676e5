import { isList, isObject, type Json, type JsonObject } from './json';

/**
 * What turns one version of a value into another, exactly. A diff would not do: it passes over
 * the order of keys, which code can see.
 */
export type Delta =
  | { value: Json }
  | { items: Map<number, Delta>; length: number }
  /** `keys` is left out if keys were only added at the end. */
  | { fields: Map<string, Delta>; keys?: string[] };

/** Undefined if they are equal. Parts that the versions share are not visited. */
export function deltaBetween(before: Json | undefined, after: Json): Delta | undefined {
  if (Object.is(before, after)) return undefined;
  if (isList(before) && isList(after)) {
    const items = changed(after.keys(), before, after);
    const { length } = after;
    return items.size > 0 || length !== before.length ? { items, length } : undefined;
  }
  if (!isObject(before) || !isObject(after)) return { value: after };
  const keys = Object.keys(after);
  const fields = changed(keys, before, after);
  if (Object.keys(before).some((key, index) => key !== keys[index])) return { fields, keys };
  return fields.size > 0 ? { fields } : undefined;
}

function changed<Key extends string | number>(
  keys: Iterable<Key>,
  before: Readonly<Record<Key, Json>>,
  after: Readonly<Record<Key, Json>>,
): Map<Key, Delta> {
  const deltas = new Map<Key, Delta>();
  for (const key of keys) {
    const delta = Object.hasOwn(before, key)
      ? deltaBetween(before[key], after[key])
      : { value: after[key] };
    if (delta) deltas.set(key, delta);
  }
  return deltas;
}

/** The new version shares with `before` all that stays. */
export function applyDelta<Value extends Json>(before: Value, delta: Delta | undefined): Value {
  if (!delta) return before;
  if ('value' in delta) return delta.value as Value;
  if ('items' in delta) {
    const list = (before as readonly Json[]).slice(0, delta.length);
    for (const [index, item] of delta.items) list[index] = applyDelta(list[index] as Json, item);
    return list as Json as Value;
  }
  const old = before as JsonObject;
  const next = (key: string) => [key, applyDelta(old[key] as Json, delta.fields.get(key))];
  const made = Object.fromEntries((delta.keys ?? [...delta.fields.keys()]).map(next));
  return delta.keys ? made : { ...old, ...made };
}
