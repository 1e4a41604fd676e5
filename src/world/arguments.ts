import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import { isObject, type JsonObject } from '../data/json';
import { type JsonSchema, typesOf } from '../data/json-schema';
import { once } from '../data/once';
import { suggestion } from '../text/suggest';

// The validator writes its bookkeeping into the schema that it is given.
const validatorFor = once(
  (schema: JsonSchema) => new Validator(structuredClone(schema) as Schema, '2020-12'),
);

/** These only say that something inside them failed, and that has an error of its own. */
const WRAPPERS = new Set(['properties', 'items', 'additionalProperties', 'allOf', '$ref']);

export function isWholeSchema(parameters: JsonObject): boolean {
  return parameters.type === 'object' && isObject(parameters.properties);
}

/** The JSON Schema for a tool's parameters, in either of the ways that they can be written. */
export function schemaOf(parameters: JsonObject = {}): JsonSchema {
  if (isWholeSchema(parameters)) return parameters;
  const described = Object.entries(parameters).map(([name, given]) => {
    const { optional, ...schema } = isObject(given) ? given : ({ type: given } as JsonObject);
    return { name, optional, schema };
  });
  return {
    type: 'object',
    properties: Object.fromEntries(described.map(({ name, schema }) => [name, withItems(schema)])),
    required: described.filter(({ optional }) => optional !== true).map(({ name }) => name),
    additionalProperties: false,
  };
}

/** OpenAI refuses an array schema that has no `items`. */
function withItems(schema: JsonObject): JsonObject {
  return schema.type === 'array' ? { items: {}, ...schema } : schema;
}

/** Models often send null for an optional argument that they mean to leave out. */
export function withoutNulls(schema: JsonSchema, args: JsonObject): JsonObject {
  const leftOut = (name: string) =>
    args[name] === null &&
    !schema.required?.includes(name) &&
    typesOf(schema.properties?.[name])?.includes('null') === false;
  return Object.fromEntries(Object.entries(args).filter(([name]) => !leftOut(name)));
}

export function withDefaults(schema: JsonSchema, args: JsonObject): JsonObject {
  const defaults = Object.entries(schema.properties ?? {}).flatMap(([name, property]) =>
    property.default === undefined ? [] : [[name, property.default] as const],
  );
  return { ...Object.fromEntries(defaults), ...args };
}

/** What is wrong with the arguments, in words that let a model correct its call. */
export function argumentProblem(
  schema: JsonSchema,
  args: JsonObject,
  namesOnly = false,
): string | undefined {
  const known = Object.keys(schema.properties ?? {});
  const stranger = Object.keys(args).find((name) => !known.includes(name));
  if (stranger !== undefined && schema.additionalProperties === false) {
    const advice = known.length > 0 ? suggestion(stranger, known) : 'This tool takes none.';
    return `Unknown argument "${stranger}". ${advice}`;
  }
  const missing = schema.required?.find((name) => !Object.hasOwn(args, name));
  if (missing !== undefined) return `The argument "${missing}" is missing.`;
  if (namesOnly) return undefined;
  const { errors } = validatorFor(schema).validate(args);
  const cause = errors.find(({ keyword }) => !WRAPPERS.has(keyword)) ?? errors[0];
  return cause && describe(cause);
}

/** What is wrong with a few of a call's arguments, when the rest are left open. */
export function partialProblem(schema: JsonSchema, args: JsonObject): string | undefined {
  try {
    return argumentProblem(partial(schema), args);
  } catch {
    // A broken schema is the tool's fault, and is told when the tool is called.
    return undefined;
  }
}

function partial({ required: _required, ...schema }: JsonSchema): JsonSchema {
  const named = Object.entries(schema.properties ?? {});
  return {
    ...(named.length > 0 && { additionalProperties: false }),
    ...schema,
    ...(schema.items && { items: partial(schema.items) }),
    ...(schema.anyOf && { anyOf: schema.anyOf.map(partial) }),
    ...(schema.properties && {
      properties: Object.fromEntries(named.map(([name, one]) => [name, partial(one)])),
    }),
  };
}

function describe({ instanceLocation, keyword, error }: OutputUnit): string {
  const name = decodeURI(instanceLocation).slice(2).replaceAll('/', '.');
  const subject = name ? `The argument "${name}"` : 'The call';
  if (keyword === 'false') return `${subject} is not allowed.`;
  const mistyped = /^Instance type "(.*)" is invalid\. Expected (.*)\.$/.exec(error);
  if (mistyped) return `${subject} must have type ${mistyped[2]}, not "${mistyped[1]}".`;
  return error.startsWith('Instance')
    ? error.replace('Instance', subject)
    : `${subject} is not valid: ${error}`;
}
