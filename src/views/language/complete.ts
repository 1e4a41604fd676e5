import {
  branches,
  childSchema,
  type JsonSchema,
  propertiesOf,
  typesOf,
} from '../../base/data/json-schema';
import { SAFETY_CHECKS } from '../../prompt/context';
import { type Cursor, cursorWhileTyping } from './cursor';
import { type Place, type Reference, referenceAt, referenceOf, schemaOf } from './meaning';

export interface Completion {
  label: string;
  kind: 'key' | 'tool' | 'persona' | 'rule' | 'value';
  insert: string;
  documentation?: string;
}

export function complete(text: string, offset: number, place: Place): Completion[] {
  const cursor = cursorWhileTyping(text, offset);
  if (!cursor) return [];
  const schema = schemaOf(place, cursor);
  const values = [...names(referenceAt(place.kind, cursor.path), place), ...valuesOf(schema)];
  if (cursor.on === 'value') return values;

  const properties = [...propertiesOf(schema)].map(([name, property]) =>
    completion('key', name, branches(property)[0]?.description),
  );
  const keys = [...properties, ...names(referenceOf(place.kind, cursor), place)]
    .filter(({ label }) => !cursor.siblings.includes(label))
    .map((key) => ({
      ...key,
      insert: key.label + afterKey(childSchema(schema, key.label), text, offset, cursor),
    }));
  // A new list entry may turn out to be a plain name in place of a map.
  const mayBeName =
    typeof cursor.path.at(-1) === 'number' &&
    cursor.siblings.length === 0 &&
    !/\{\s*[\w-]*$/.test(text.slice(0, offset));
  return mayBeName ? [...keys, ...values] : keys;
}

/** A key that holds a block opens its first line, since a line at the key's own margin would be its sibling. */
function afterKey(value: JsonSchema | undefined, text: string, offset: number, cursor: Cursor) {
  const [rest = ''] = text
    .slice(offset)
    .replace(/^[\w-]*/, '')
    .split('\n', 1);
  if (rest.startsWith(':')) return '';
  // Of several forms, the first is the usual one.
  const type = branches(value)[0]?.type;
  if (cursor.inFlow || rest.trim() || (type !== 'object' && type !== 'array')) return ': ';
  const column = cursor.start - (text.slice(0, cursor.start).lastIndexOf('\n') + 1);
  return `:\n${' '.repeat(column + 2)}${type === 'array' ? '- ' : ''}`;
}

function names(kind: Reference | undefined, { outline }: Place): Completion[] {
  const { tools, personas, rules } = outline;
  if (kind === 'rule')
    return [
      ...rules.map(({ id, summary }) => completion(kind, id, summary)),
      ...SAFETY_CHECKS.map((id) => completion(kind, id, 'A built-in safety check.')),
    ];
  if (kind === 'tool')
    return tools.map(({ info }) => completion(kind, info.name, info.description));
  if (kind !== 'persona') return [];
  return personas.map(({ id, description }) => completion(kind, id, description));
}

function valuesOf(schema: JsonSchema | undefined): Completion[] {
  const listed = branches(schema).flatMap((branch) => branch.enum ?? branch.const ?? []);
  const booleans = typesOf(schema)?.includes('boolean') ? [true, false] : [];
  return [...listed, ...booleans].map((value) => completion('value', String(value)));
}

function completion(kind: Completion['kind'], label: string, documentation?: string): Completion {
  return { label, kind, insert: label, documentation };
}
