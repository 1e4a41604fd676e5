import { asText, isList, type JsonObject } from '../../base/data/json';
import { branches, type JsonSchema } from '../../base/data/json-schema';

const KEPT = ['description', 'minimum', 'maximum', 'minItems', 'maxItems', 'pattern'];
/** References may double at each level, so only this many records are written out. */
const MAX_RECORDS = 200;

/** A JSON Schema in the small dialect that Gemini takes. Calls are still checked against the whole. */
export function plainSchema(root: JsonSchema): JsonObject {
  let records = 0;

  function plain(schema: JsonSchema | undefined, above: readonly object[]): JsonObject {
    if (!schema) return { type: 'string' };
    const forms = branches(schema);
    const choices = forms
      .filter(({ type }) => type !== 'null')
      .map((form) => plainForm(form, above));
    return {
      ...(choices.length > 1 ? { anyOf: choices } : choices[0]),
      ...(forms.some(({ type }) => [type].flat().includes('null')) && { nullable: true }),
    };
  }

  function plainForm(form: JsonSchema, above: readonly object[]): JsonObject {
    const { properties = {}, required, items } = form;
    const fields = Object.entries(properties);
    const inner = fields.length > 0 ? properties : items;
    if (inner && (above.includes(inner) || records++ > MAX_RECORDS)) return { type: 'object' };
    const within = (part?: JsonSchema) => plain(part, inner ? [...above, inner] : above);
    const type = [form.type ?? []].flat().find((one) => one !== 'null');
    return {
      ...Object.fromEntries(Object.entries(form).filter(([key]) => KEPT.includes(key))),
      ...(type !== undefined && { type }),
      ...valuesOf(form as JsonObject),
      ...(type === 'array' && { items: within(items) }),
      ...(fields.length > 0 && {
        properties: Object.fromEntries(fields.map(([name, field]) => [name, within(field)])),
        ...(required !== undefined && { required }),
      }),
    };
  }

  return plain(root, []);
}

/** The dialect lists only texts, so other values are told in words. */
function valuesOf(schema: JsonObject): JsonObject {
  const values = schema.const === undefined ? schema.enum : [schema.const];
  if (!isList(values)) return {};
  if (values.every((value) => typeof value === 'string')) return { type: 'string', enum: values };
  const told = `${asText(schema.description ?? '')} One of: ${values.map(asText).join(', ')}.`;
  return { description: told.trim() };
}
