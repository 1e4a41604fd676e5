import { isList, isObject, type Json, showJson } from '../base/data/json';

/** A state as a model is shown it: whole, or with as many records of each kind as there is room for. */
export function showRecords(state: Json, maxLength: number): string {
  let shown = showJson(state);
  if (shown.length <= maxLength) return shown;
  for (let entries = 32; entries >= 2 && shown.length > maxLength; entries /= 2)
    shown = showJson(abridged(state, entries));
  return `Only some are shown.\n${shown.slice(0, maxLength)}`;
}

function abridged(value: Json, maxEntries: number, depth = 0): Json {
  const within = (part: Json) => abridged(part, maxEntries, depth + 1);
  if (isList(value)) return value.slice(0, maxEntries).map(within);
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  const isCollection = depth > 0 && entries.every(([, entry]) => isObject(entry));
  const kept = isCollection ? entries.slice(0, maxEntries) : entries;
  return Object.fromEntries(kept.map(([key, entry]) => [key, within(entry)]));
}
