import type { Json, Path } from './json';

/** The part of JSON Schema that is needed to walk one. Other keywords pass through untouched. */
export interface JsonSchema {
  type?: string | readonly string[];
  description?: string;
  default?: Json;
  enum?: readonly Json[];
  const?: Json;
  properties?: { readonly [key: string]: JsonSchema };
  required?: readonly string[];
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  anyOf?: readonly JsonSchema[];
  oneOf?: readonly JsonSchema[];
}

/** A schema's alternatives, with nested unions flattened. */
export function branches(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(branches) ?? [schema];
}

/** The types that a schema admits, or undefined if it admits anything. */
export function typesOf(schema: JsonSchema | undefined): readonly string[] | undefined {
  if (!schema) return undefined;
  const types = branches(schema).map((branch) => branch.type);
  return types.every((type) => type !== undefined) ? types.flat() : undefined;
}

export function propertiesOf(schema: JsonSchema | undefined): Map<string, JsonSchema> {
  const all = schema ? branches(schema) : [];
  return new Map(all.flatMap((branch) => Object.entries(branch.properties ?? {})));
}

export function childSchema(
  schema: JsonSchema | undefined,
  key: string | number,
): JsonSchema | undefined {
  if (!schema) return undefined;
  const found = branches(schema).flatMap(({ items, properties, additionalProperties }) => {
    if (typeof key === 'number') return items ?? [];
    if (properties && Object.hasOwn(properties, key)) return properties[key] ?? [];
    return typeof additionalProperties === 'object' ? additionalProperties : [];
  });
  return found.length > 1 ? { anyOf: found } : found[0];
}

export function schemaAt(schema: JsonSchema | undefined, path: Path): JsonSchema | undefined {
  return path.reduce(childSchema, schema);
}
