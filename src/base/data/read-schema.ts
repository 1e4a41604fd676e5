// The one place where a JSON Schema is read. Generators write many dialects, and all that follows
// sees one: draft 2020-12, with well-formed keywords and with every `$ref` resolved.
import { child, isList, isObject, type Json, type JsonObject, showJson } from './json';
import { memoize } from './memoize';

export const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];

const PYTHON_TYPES: JsonObject = {
  str: 'string',
  int: 'integer',
  float: 'number',
  bool: 'boolean',
  list: 'array',
  tuple: 'array',
  set: 'array',
  dict: 'object',
  none: 'null',
  nonetype: 'null',
};

export const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] as const;
const EXCLUSIVE = { minimum: 'exclusiveMinimum', maximum: 'exclusiveMaximum' };
const NUMBERS = [
  ...BOUNDS,
  'multipleOf',
  ...['Length', 'Items', 'Contains', 'Properties'].flatMap((of) => [`min${of}`, `max${of}`]),
];
const SCHEMAS = [
  ...['items', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ...['not', 'if', 'then', 'else'],
];
const SCHEMA_LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', 'dependencies'];
export const DEFINITIONS = ['$defs', 'definitions'];

type Test = (value: Json) => boolean;
const isText: Test = (value) => typeof value === 'string';
const isSchema: Test = (value) => isObject(value) || typeof value === 'boolean';
const isNames: Test = (value) => isList(value) && value.every(isText);
const isMapOf = (test: Test) => (value: Json) =>
  isObject(value) && Object.values(value).every(test);

const SHAPES: [keywords: string[], shape: string, test: Test][] = [
  [['default', 'const', 'description', 'example', 'examples'], 'anything', () => true],
  [['type'], 'the name of a type', (value) => isNames([value].flat())],
  [['$ref', 'pattern', 'format'], 'a text', isText],
  [NUMBERS, 'a number', Number.isFinite],
  [['uniqueItems'], 'true or false', (value) => typeof value === 'boolean'],
  [['enum'], 'a list of values', (value) => isList(value) && value.length > 0],
  [['required'], 'a list of names', isNames],
  [['dependentRequired'], 'a map of lists of names', isMapOf(isNames)],
  [['dependencies'], 'a map of schemas', isMapOf((value) => isSchema(value) || isNames(value))],
  [SCHEMAS, 'a schema', isSchema],
  [SCHEMA_LISTS, 'a list of schemas', (value) => isList(value) && value.every(isSchema)],
  [SCHEMA_MAPS, 'a map of schemas', isMapOf(isSchema)],
];

/** Each part of a schema that has been read, with what its `$ref` leads to. */
const parts = new WeakMap<object, JsonObject | undefined>();

export function targetOf(part: object): JsonObject | undefined {
  return parts.get(part);
}

/** A part of a schema that has been read stays as it is. Anything else is read as a whole schema. */
export function asRead(schema: object): JsonObject {
  return parts.has(schema) ? (schema as JsonObject) : readSchema(schema).schema;
}

/** One schema of several parts that have been read. */
export function combine(how: 'allOf' | 'anyOf', schemas: readonly object[]): JsonObject {
  const members = [...new Set(schemas as readonly JsonObject[])];
  if (members.length === 1) return members[0] as JsonObject;
  const part = { [how]: members };
  parts.set(part, undefined);
  return part;
}

/** What cannot be used is left out of `schema`, and `problems` says what that is. */
export const readSchema = memoize((root: object): { schema: JsonObject; problems: string[] } => {
  const problems = new Set<string>();
  const read = new Map<JsonObject, JsonObject>();
  const references = new Map<JsonObject, string>();

  function visit(written: JsonObject): JsonObject {
    const known = read.get(written);
    if (known) return known;
    // It is known before it is filled, since a schema that code has built may hold itself.
    const part: JsonObject = {};
    read.set(written, part);
    parts.set(part, undefined);
    const usable = wellFormed(asDraft2020(withTypesMended(written)), problems);
    Object.assign(part, mapSubschemas(usable, visit));
    if (typeof part.$ref === 'string') references.set(part, part.$ref);
    return part;
  }

  const schema = visit(root as JsonObject);
  // A map visits what is added to it on the way.
  for (const [part, reference] of references) {
    const found = resolve(root as JsonObject, reference);
    const target = typeof found === 'boolean' ? { allOf: [found] } : found;
    if (!isObject(target)) problems.add(`The $ref "${reference}" leads to no schema.`);
    else if (leadsTo(visit(target), part))
      problems.add(`The $ref "${reference}" leads only back to itself.`);
    else parts.set(part, visit(target));
  }
  return { schema, problems: [...problems] };
});

/** The same schema, with `change` applied to each schema that stands directly in it. */
export function mapSubschemas(
  schema: JsonObject,
  change: (inner: JsonObject) => JsonObject,
): JsonObject {
  const one = (value: Json) => {
    // A bare type stands for `{ type }`.
    if (TYPES.some((type) => type === typeNamed(value))) return change({ type: value });
    return isObject(value) ? change(value) : value;
  };
  return mapValues(schema, (value, key) => {
    if (SCHEMAS.includes(key) || SCHEMA_LISTS.includes(key))
      return isList(value) ? value.map(one) : one(value);
    const isMap = SCHEMA_MAPS.includes(key) || DEFINITIONS.includes(key);
    return isMap && isObject(value) ? mapValues(value, one) : value;
  });
}

/** JSON Schema's name for a type that is named as Python does, or in capitals. */
export function typeNamed(name: Json): Json {
  if (typeof name !== 'string') return name;
  const lower = name.toLowerCase();
  return TYPES.includes(lower) || lower === 'any' ? lower : (child(PYTHON_TYPES, lower) ?? name);
}

/** Mends what model servers would refuse too: the names of types, and numbers that are written as text. */
export function withTypesMended(schema: JsonObject): JsonObject {
  const mended = mapValues(schema, (value, key) => {
    if (key === 'type') return isList(value) ? value.map(typeNamed) : typeNamed(value);
    const isDigits = typeof value === 'string' && /^-?\d+$/.test(value);
    return isDigits && NUMBERS.includes(key) ? Number(value) : value;
  });
  const { type, ...untyped } = mended;
  return [type].flat().includes('any') ? untyped : mended;
}

/** Words the keywords of OpenAPI 3.0 and of older drafts as draft 2020-12 does. */
function asDraft2020({ nullable, ...written }: JsonObject): JsonObject {
  // Generators write null, or an empty list, for a keyword that is not set.
  const isSet = ([key, value]: [string, Json | undefined]) =>
    value === null
      ? key === 'default' || key === 'const'
      : value !== undefined && !(SCHEMA_LISTS.includes(key) && isList(value) && value.length === 0);
  const schema: Record<string, Json> = Object.fromEntries(Object.entries(written).filter(isSet));
  if (nullable === true) return { anyOf: [schema, { type: 'null' }] };
  if (typeof schema.required === 'boolean') delete schema.required;
  for (const [bound, exclusive] of Object.entries(EXCLUSIVE)) {
    if (schema[exclusive] === true && schema[bound] !== undefined) {
      schema[exclusive] = schema[bound];
      delete schema[bound];
    } else if (typeof schema[exclusive] === 'boolean') delete schema[exclusive];
  }
  const { items, additionalItems = true, ...rest } = schema;
  return isList(items)
    ? { ...rest, prefixItems: items, items: additionalItems }
    : { ...rest, ...(items !== undefined && { items }) };
}

/** Keeps the keywords that mean something here and have the right shape. */
function wellFormed(schema: JsonObject, problems: Set<string>): JsonObject {
  const kept = Object.entries(schema).filter(([key, value]) => {
    const [, shape, fits] = SHAPES.find(([keywords]) => keywords.includes(key)) ?? [];
    if (!fits) return false;
    const problem = fits(value)
      ? problemIn(key, value)
      : `"${key}" must be ${shape}, not ${showJson(value).slice(0, 60)}.`;
    if (problem) problems.add(problem);
    return !problem;
  });
  return Object.fromEntries(kept);
}

function problemIn(keyword: string, value: Json): string | undefined {
  if (keyword === 'type') {
    const unknown = [value].flat().find((name) => !TYPES.includes(String(name)));
    return unknown === undefined ? undefined : `"${unknown}" is no type. Use ${TYPES.join(', ')}.`;
  }
  const keys = keyword === 'patternProperties' ? Object.keys(value as JsonObject) : [];
  for (const source of keyword === 'pattern' ? [String(value)] : keys) {
    try {
      patternOf(source);
    } catch (thrown) {
      const cause = (thrown as SyntaxError).message.split(': ').at(-1);
      return `The pattern ${source} cannot be compiled: ${cause}.`;
    }
  }
  return undefined;
}

/** Unicode mode refuses a backslash before punctuation and `[\w-.]`, which other languages take. */
export function patternOf(source: string): RegExp {
  const hex = (mark: string) => `\\u{${mark.codePointAt(0)?.toString(16)}}`;
  const escaped = source.replace(/\\([^A-Za-z\d])/gu, (_, mark) => hex(mark));
  try {
    return new RegExp(escaped, 'u');
  } catch (thrown) {
    // Outside that mode, escapes such as \A and \p would quietly stand for their letters.
    if (/\\[^\dbBdDfnrsStuvwWx]/.test(escaped)) throw thrown;
    return new RegExp(source);
  }
}

/** A JSON pointer or an anchor, in the schema itself or in a part of it that has an `$id`. */
function resolve(root: JsonObject, reference: string): Json | undefined {
  const [id = '', fragment = ''] = reference.split('#');
  const base = id ? findObject(root, (one) => (one.$id ?? one.id) === id) : root;
  if (/^[^/]/.test(fragment))
    return findObject(base, (one) => one.$anchor === fragment || one.$id === `#${fragment}`);
  return fragment.split('/').slice(1).reduce(pointedAt, base);
}

/** One step of a JSON pointer, which may be escaped as in a URL. */
function pointedAt(holder: Json | undefined, step: string): Json | undefined {
  const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
  if (isList(holder)) return holder[Number(key)];
  const isMeant = (name: string) => [name, encodeURI(name), encodeURIComponent(name)].includes(key);
  return child(holder, key) ?? child(holder, Object.keys(holder ?? {}).find(isMeant) ?? key);
}

function findObject(within: Json | undefined, test: (one: JsonObject) => boolean) {
  const reached = new Set([within]);
  for (const value of reached) {
    if (isObject(value) && test(value)) return value;
    if (isObject(value) || isList(value))
      for (const inner of Object.values(value)) reached.add(inner);
  }
  return undefined;
}

/** Whether one schema hands the very same value on to the other, which would then never end. */
function leadsTo(from: JsonObject, to: JsonObject): boolean {
  const reached = new Set([from]);
  for (const part of reached) {
    const next = [targetOf(part), part.allOf, part.anyOf, part.oneOf, part.not].flat();
    for (const one of next) if (isObject(one)) reached.add(one);
  }
  return reached.has(to);
}

function mapValues(map: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}
