import { isList, isObject, type Json, type JsonObject } from '../base/data/json';
import {
  branches,
  childOfForm,
  formOf,
  formsAdmitting,
  type JsonSchema,
} from '../base/data/json-schema';
import { mapSubschemas, typeNamed, withTypesMended } from '../base/data/read-schema';

export function isWholeSchema({ type = null, properties, ...rest }: JsonObject): boolean {
  const isComposed = [rest.allOf, rest.anyOf, rest.oneOf].some(isList) || '$ref' in rest;
  return isComposed || (typeNamed(type) === 'object' && isObject(properties));
}

/** The JSON Schema for a tool's parameters, in either of the ways that they can be written. */
export function schemaOf(parameters: JsonObject = {}): JsonSchema {
  if (isWholeSchema(parameters)) return wholeSchema(parameters);
  const described = Object.entries(parameters).map(([name, given]) => {
    const { optional, ...schema } = isObject(given) ? given : ({ type: given } as JsonObject);
    return { name, optional, schema: withItems(withTypesMended(schema)) };
  });
  return wholeSchema({
    properties: Object.fromEntries(described.map(({ name, schema }) => [name, schema])),
    required: described.filter(({ optional }) => optional !== true).map(({ name }) => name),
    additionalProperties: false,
  });
}

/** The schema as a model is sent it: as it was written, but for what servers would refuse. */
export function wholeSchema(schema: JsonObject): JsonObject {
  const mended = (part: JsonObject): JsonObject => mapSubschemas(withTypesMended(part), mended);
  return mended({ type: 'object', properties: {}, ...schema });
}

/** OpenAI refuses an array schema that has no `items`. */
function withItems(schema: JsonObject): JsonObject {
  return schema.type === 'array' ? { items: {}, ...schema } : schema;
}

/**
 * Models often send null for an optional argument that they mean to leave out. A null that the
 * schema admits stays, unless `all` is set.
 */
export function withoutNulls(schema: JsonSchema, args: JsonObject, all = false): JsonObject {
  return mapRecords(schema, args, (record, { properties = {}, required }) => {
    const leftOut = (name: string) =>
      record[name] === null &&
      !required?.includes(name) &&
      Object.hasOwn(properties, name) &&
      (all || formsAdmitting(properties[name], null).length === 0);
    return Object.fromEntries(Object.entries(record).filter(([name]) => !leftOut(name)));
  }) as JsonObject;
}

export function withDefaults(schema: JsonSchema, args: JsonObject): JsonObject {
  // A default gets the defaults inside it too, but not itself again: a schema may hold itself.
  const fill = (within: JsonSchema, value: Json, filling: readonly Json[]): Json =>
    mapRecords(within, value, (record, { properties = {} }) => {
      const defaults = Object.entries(properties).flatMap(([name, property]) => {
        const given = branches(property).find((form) => form.default !== undefined)?.default;
        if (given === undefined || filling.includes(given)) return [];
        return [[name, fill(property, given, [...filling, given])]];
      });
      return { ...Object.fromEntries(defaults), ...record };
    });
  return fill(schema, args, []) as JsonObject;
}

/** Changes every record in a value, from the inside out, by the form that the schema gives it. */
function mapRecords(
  schema: JsonSchema | undefined,
  value: Json,
  change: (record: JsonObject, form: JsonSchema) => JsonObject,
): Json {
  if (!schema || !(isList(value) || isObject(value))) return value;
  const form = formOf(schema, value);
  const inner = (item: Json, key: string | number) =>
    mapRecords(childOfForm(form, key), item, change);
  if (isList(value)) return value.map(inner);
  const entries = Object.entries(value).map(([key, item]) => [key, inner(item, key)]);
  return change(Object.fromEntries(entries), form);
}
