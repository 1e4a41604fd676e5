import { Optional } from '@marcbachmann/cel-js';
import { integerOf, isObject, type Json } from '../../base/data/json';
import { showDate } from '../../base/words/dates';
import { spendOnPart } from './meter';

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
