import { isObject, type Json, type JsonObject } from '../../data/json';
import { type JsonSchema, typesOf } from '../../data/json-schema';

/** `calls` gives only the arguments that matter, and a real call needs the required ones too. */
export function completed(args: JsonObject, schema: JsonSchema, known: JsonObject): JsonObject {
  const missing = (schema.required ?? []).filter((name) => !Object.hasOwn(args, name));
  const filled = missing.map((name) => [
    name,
    standIn(schema.properties?.[name] ?? {}, known[name]),
  ]);
  return { ...args, ...Object.fromEntries(filled) };
}

function standIn(schema: JsonSchema, known: Json | undefined): Json {
  const [type] = typesOf(schema) ?? [];
  if (type === 'number' || type === 'integer') return Number(known ?? schema.enum?.[0]) || 1;
  if (type === 'boolean') return known === 'true';
  if (type === 'array') return [known ?? []].flat();
  if (type === 'object') return completed({}, schema, isObject(known) ? known : {});
  return known ?? schema.enum?.[0] ?? 'as discussed';
}
