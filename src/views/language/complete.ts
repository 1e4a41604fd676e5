import { branches, type JsonSchema, propertiesOf, typesOf } from '../../base/data/json-schema';
import { cursorWhileTyping } from './cursor';
import { type Place, type Reference, referenceAt, referenceOf, schemaOf } from './meaning';

export interface Completion {
  label: string;
  kind: 'key' | 'tool' | 'persona' | 'value';
  insert: string;
  documentation?: string;
}

export function complete(text: string, offset: number, place: Place): Completion[] {
  const cursor = cursorWhileTyping(text, offset);
  if (!cursor) return [];
  const schema = schemaOf(place, cursor);
  if (cursor.on === 'value')
    return [...names(referenceOf(place.kind, cursor), place), ...values(schema)];

  const colon = /^[\w-]*:/.test(text.slice(offset)) ? '' : ': ';
  const keys = [...propertiesOf(schema)].map(
    ([label, property]): Completion => ({
      label,
      kind: 'key',
      insert: label,
      documentation: branches(property)[0]?.description,
    }),
  );
  // A new list entry may turn out to be a plain name in place of a map.
  const mayBeName =
    typeof cursor.path.at(-1) === 'number' &&
    cursor.siblings.length === 0 &&
    !/\{\s*[\w-]*$/.test(text.slice(0, offset));
  return [
    ...[...keys, ...names(referenceOf(place.kind, cursor), place)]
      .filter(({ label }) => !cursor.siblings.includes(label))
      .map((key) => ({ ...key, insert: key.label + colon })),
    ...(mayBeName
      ? [...names(referenceAt(place.kind, cursor.path), place), ...values(schema)]
      : []),
  ];
}

function names(kind: Reference | undefined, { outline }: Place): Completion[] {
  if (kind === 'tool') {
    return outline.tools.map(({ info }) => ({
      label: info.name,
      kind,
      insert: info.name,
      documentation: info.description,
    }));
  }
  if (kind !== 'persona') return [];
  return outline.personas.map(({ id, description }) => ({
    label: id,
    kind,
    insert: id,
    documentation: description,
  }));
}

function values(schema: JsonSchema | undefined): Completion[] {
  const listed = (schema ? branches(schema) : []).flatMap(
    (branch) => branch.enum ?? branch.const ?? [],
  );
  const booleans = typesOf(schema)?.includes('boolean') ? [true, false] : [];
  return [...listed, ...booleans].map((value) => ({
    label: String(value),
    kind: 'value',
    insert: String(value),
  }));
}
