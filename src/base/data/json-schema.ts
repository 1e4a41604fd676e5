// Walks over a JSON Schema. Each takes a whole schema, or a part that one of them has given.

import { child, isList, isLongInteger, isObject, type Json, type Path } from './json';
import { memoize } from './memoize';
import { asRead, combine, targetOf } from './read-schema';

/** The part of JSON Schema that is needed to walk one. Other keywords pass through untouched. */
export interface JsonSchema {
  type?: string | readonly string[];
  description?: string;
  format?: string;
  default?: Json;
  enum?: readonly Json[];
  const?: Json;
  properties?: { readonly [key: string]: JsonSchema };
  patternProperties?: { readonly [key: string]: JsonSchema };
  required?: readonly string[];
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  prefixItems?: readonly JsonSchema[];
  $ref?: string;
  allOf?: readonly JsonSchema[];
  anyOf?: readonly JsonSchema[];
  oneOf?: readonly JsonSchema[];
}

/** Unions under `allOf` multiply. */
const MAX_BRANCHES = 500;

/** The plain forms that a schema can take, with `$ref`, `allOf`, `anyOf` and `oneOf` worked in. */
export function branches(schema: JsonSchema | undefined): JsonSchema[] {
  return isObject(schema) ? branchesOf(asRead(schema)) : [{}];
}

const branchesOf = memoize((schema: JsonSchema): JsonSchema[] => {
  const { $ref: _, allOf = [], anyOf, oneOf, ...own } = schema;
  const demands = [
    ...[targetOf(schema) ?? [], allOf].flat().map(branches),
    ...[anyOf, oneOf].flatMap((choices) => (choices ? [choices.flatMap(branches)] : [])),
  ];
  return demands.reduce<JsonSchema[]>(
    (forms, choices) =>
      forms.flatMap((form) => choices.map((more) => intersect(form, more))).slice(0, MAX_BRANCHES),
    [own],
  );
});

/** Near enough to what meets both for a walk. Only the validator refuses a value. */
function intersect(a: JsonSchema, b: JsonSchema): JsonSchema {
  const joined = { ...b, ...a };
  if (a.type && b.type) {
    const shared = [b.type].flat().filter((type) => [a.type].flat().includes(type));
    if (shared.length > 0) joined.type = shared;
  }
  if (a.required && b.required) joined.required = [...new Set([...a.required, ...b.required])];
  if (a.items && b.items) joined.items = combine('allOf', [a.items, b.items]);
  if (a.properties && b.properties) joined.properties = joinProperties('allOf', [a, b]);
  return joined;
}

function joinProperties(how: 'allOf' | 'anyOf', forms: readonly JsonSchema[]) {
  const entries = forms.flatMap((form) => Object.entries(form.properties ?? {}));
  const named = (name: string) => entries.flatMap(([key, schema]) => (key === name ? schema : []));
  return Object.fromEntries(entries.map(([name]) => [name, combine(how, named(name))]));
}

/** The types that a schema admits, or undefined if it admits anything. */
export function typesOf(schema: JsonSchema | undefined): readonly string[] | undefined {
  const types = branches(schema).map((branch) => branch.type);
  return types.every((type) => type !== undefined) ? types.flat() : undefined;
}

export function propertiesOf(schema: JsonSchema | undefined): ReadonlyMap<string, JsonSchema> {
  return isObject(schema) ? propertiesIn(schema) : new Map();
}

const propertiesIn = memoize(
  (schema: JsonSchema) => new Map(Object.entries(joinProperties('anyOf', branches(schema)))),
);

/** The names that a schema requires, in the first of its forms. */
export function requiredOf(schema: JsonSchema): readonly string[] {
  return branches(schema)[0]?.required ?? [];
}

export function childSchema(
  schema: JsonSchema | undefined,
  key: string | number,
): JsonSchema | undefined {
  const found = branches(schema).flatMap((form) => childOfForm(form, key) ?? []);
  return found.length > 0 ? combine('anyOf', found) : undefined;
}

export function childOfForm(form: JsonSchema, key: string | number): JsonSchema | undefined {
  const { prefixItems, items, properties, patternProperties, additionalProperties } = form;
  if (typeof key === 'number') return prefixItems?.[key] ?? items;
  if (properties && Object.hasOwn(properties, key)) return properties[key];
  // No pattern is run here, so the key may belong to any of them.
  const others = [...Object.values(patternProperties ?? {}), additionalProperties];
  const found = others.filter((one) => typeof one === 'object');
  return found.length > 0 ? combine('anyOf', found) : undefined;
}

export function schemaAt(schema: JsonSchema | undefined, path: Path): JsonSchema | undefined {
  return path.reduce(childSchema, schema);
}

/** The forms of a schema that have the value's type and, if they list values, list it. */
export function formsAdmitting(schema: JsonSchema | undefined, value: Json): JsonSchema[] {
  const types = typesOfValue(value);
  return branches(schema).filter((form) => {
    const listed = form.const === undefined ? form.enum : [form.const];
    const isListed = isObject(value) || isList(value) || (listed?.includes(value) ?? true);
    return isListed && (!form.type || [form.type].flat().some((type) => types.includes(type)));
  });
}

/** The form that a value is meant to have. Among records, its keys and their values tell. */
export function formOf(schema: JsonSchema | undefined, value: Json): JsonSchema {
  const forms = formsAdmitting(schema, value);
  if (forms.length < 2 || !isObject(value)) return forms[0] ?? {};
  const misfits = (form: JsonSchema) =>
    (form.required ?? []).filter((name) => child(value, name) === undefined).length +
    Object.entries(value).filter(([key, inner]) => {
      const declared = childOfForm(form, key);
      return !declared || (inner !== null && formsAdmitting(declared, inner).length === 0);
    }).length;
  return forms.toSorted((a, b) => misfits(a) - misfits(b))[0] ?? {};
}

/** The types that a value has, the most usual name last. */
export function typesOfValue(value: Json): string[] {
  if (isLongInteger(value)) return ['string', 'integer', 'number'];
  if (Number.isInteger(value)) return ['integer', 'number'];
  return [value === null ? 'null' : isList(value) ? 'array' : typeof value];
}
