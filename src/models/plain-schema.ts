import { asText, isList, isObject, type Json, type JsonObject, valueAt } from '../data/json';

const KEPT = ['description', 'minimum', 'maximum', 'minItems', 'maxItems', 'pattern'];
/** References may form a circle, or double at each level, so only this many are written out. */
const MOST_REFERENCES = 50;

/** A JSON Schema in the small dialect that Gemini takes. Calls are still checked against the whole. */
export function plainSchema(root: JsonObject): JsonObject {
  let references = 0;
  const plain = (schema: Json | undefined): JsonObject => {
    if (!isObject(schema)) return { type: 'string' };
    const { $ref, ...own } = schema;
    if (typeof $ref === 'string') {
      const target = valueAt(root, $ref.split('/').slice(1));
      const isFollowed = isObject(target) && references++ < MOST_REFERENCES;
      return plain({ ...(isFollowed ? target : { type: 'object' }), ...own });
    }
    const { properties, required, items } = schema;
    const types = [schema.type ?? []].flat();
    const type = types.find((one) => one !== 'null');
    const choices = schema.anyOf ?? schema.oneOf;
    const fields = Object.entries(isObject(properties) ? properties : {});
    return {
      ...Object.fromEntries(Object.entries(schema).filter(([key]) => KEPT.includes(key))),
      ...(type !== undefined && { type }),
      ...(types.includes('null') && { nullable: true }),
      ...valuesOf(schema),
      ...(isList(choices) && {
        anyOf: choices.filter((one) => valueAt(one, ['type']) !== 'null').map(plain),
      }),
      ...(type === 'array' && { items: plain(items) }),
      ...(fields.length > 0 && {
        properties: Object.fromEntries(fields.map(([name, field]) => [name, plain(field)])),
        ...(required !== undefined && { required }),
      }),
    };
  };
  return plain(root);
}

/** The dialect lists only texts, so other values are told in words. */
function valuesOf(schema: JsonObject): JsonObject {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (!isList(values)) return {};
  if (values.every((value) => typeof value === 'string')) return { type: 'string', enum: values };
  const told = `${asText(schema.description ?? '')} One of: ${values.map(asText).join(', ')}.`;
  return { description: told.trim() };
}
