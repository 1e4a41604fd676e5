import { isList, isObject, type Json, leaves } from '../base/data/json';
import type { JsonSchema } from '../base/data/json-schema';
import { error, type Finding } from '../base/text/finding';
import type { TaskSpec } from './schema/task';
import type { YamlValue } from './yaml/value';

const ALL_TEXT: JsonSchema = { type: ['string', 'array', 'object'] };
Object.assign(ALL_TEXT, { items: ALL_TEXT, additionalProperties: ALL_TEXT });

/** What a customer knows, with each value as it was typed, at any depth. */
export function readKnows(source: YamlValue, findings: Finding[]): TaskSpec['user']['knows'] {
  if (source.kind === 'empty') return undefined;
  for (const [name, value] of source.entries()) {
    if (value.kind === 'empty')
      findings.push(error(value.keyLocation, 'missing-key', `"${name}" has no value.`));
  }
  const known = source.read(ALL_TEXT);
  if (isObject(known)) return known;
  if (!isList(known)) return String(known);
  // A list of `- name: value` is a map by another spelling, unless a name comes twice.
  const named = known.flatMap((entry) => (isObject(entry) ? Object.entries(entry) : []));
  const isMap = known.every(isObject) && new Set(named.map(([name]) => name)).size === named.length;
  return isMap ? Object.fromEntries(named) : known.map(asLine);
}

function asLine(entry: Json): string {
  return leaves(entry)
    .map(([path, value]) => [...path, value].join(': '))
    .join(', ');
}
