import { isObject, type Json, type JsonObject } from '../../base/data/json';
import { branches, childSchema, type JsonSchema, requiredOf } from '../../base/data/json-schema';

/** `calls` gives only the arguments that matter, and a real call needs the required ones too. */
export function completed(
  args: JsonObject,
  schema: JsonSchema,
  known: JsonObject,
  within: readonly JsonSchema[] = [],
): JsonObject {
  const missing = requiredOf(schema).filter((name) => !Object.hasOwn(args, name));
  const filled = missing.map((name) => [
    name,
    standIn(childSchema(schema, name), known[name], [...within, schema]),
  ]);
  return { ...args, ...Object.fromEntries(filled) };
}

function standIn(
  whole: JsonSchema | undefined,
  known: Json | undefined,
  within: readonly JsonSchema[],
): Json {
  const [schema = {}] = branches(whole);
  const [type] = [schema.type].flat();
  // A record may hold another of its kind.
  if (within.includes(schema)) return null;
  if (type === 'number' || type === 'integer') return Number(known ?? schema.enum?.[0]) || 1;
  if (type === 'boolean') return known === 'true';
  if (type === 'array') return [known ?? []].flat();
  if (type === 'object') return completed({}, schema, isObject(known) ? known : {}, within);
  return known ?? schema.enum?.[0] ?? 'as discussed';
}
