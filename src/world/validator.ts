import type { ErrorObject, Format, Options, ValidateFunction } from 'ajv/dist/2020';
import { isLongInteger, type Json, type JsonObject, listIn, showJson } from '../base/data/json';
import {
  branches,
  type JsonSchema,
  propertiesOf,
  typesOf,
  typesOfValue,
} from '../base/data/json-schema';
import { memoize } from '../base/data/memoize';
import { asRead, BOUNDS, mapSubschemas, patternOf, targetOf } from '../base/data/read-schema';
import { suggestion } from '../base/text/suggest';
import { listOf } from '../base/text/wording';
import { matches, metered, withinTime } from './cel/meter';

/** These can refuse a record for what it leaves out. */
const ON_THE_WHOLE =
  /^(?:required|minProperties|dependen\w+|not|if|then|else|uniqueItems|\w*[cC]ontains)$/;

const FORMATS = [
  ...['date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid', 'regex'],
  ...['uri', 'uri-reference', 'uri-template', 'url', 'json-pointer', 'relative-json-pointer'],
];

const OPTIONS: Options = {
  // The schema has been read, and is known to be well formed.
  meta: false,
  validateSchema: false,
  strict: false,
  logger: false,
  verbose: true,
  ownProperties: true,
  inlineRefs: false,
  multipleOfPrecision: 6,
  code: {
    optimize: false,
    regExp: Object.assign(
      (source: string) => {
        const pattern = patternOf(source);
        return { test: (text: string) => matches(text, source, pattern), toString: () => source };
      },
      { code: 'bounded' },
    ),
  },
  keywords: [
    {
      keyword: 'numeric',
      type: 'string',
      before: 'maxLength',
      validate: (_: unknown, text: string, part?: Record<string, number>) =>
        isLongInteger(text) && !brokenBound(text, part ?? {}),
    },
  ],
};

/** What is wrong with the arguments, in words that let a model correct its call. */
export function argumentProblem(
  schema: JsonSchema,
  args: JsonObject,
  namesOnly = false,
): string | undefined {
  return nameProblem(schema, args) ?? (namesOnly ? undefined : valueProblem(schema, args));
}

/** Throws if a pattern takes too long. */
export function valueProblem(schema: JsonSchema, value: Json): string | undefined {
  return problemBy(wholeValidator(schema), value);
}

/** What is wrong with a few of a call's arguments, when the rest are left open. */
export function partialProblem(schema: JsonSchema, args: JsonObject): string | undefined {
  return problemBy(partialValidator(schema), args);
}

/** A misspelt name explains a missing one, so it is told first. */
function nameProblem(schema: JsonSchema, args: JsonObject): string | undefined {
  const forms = branches(schema);
  const known = [...propertiesOf(schema).keys()];
  const unknownName = Object.keys(args).find((name) => !known.includes(name));
  const isClosed = forms.every(
    (one) => one.additionalProperties === false && !one.patternProperties,
  );
  if (unknownName !== undefined && isClosed) {
    const advice = known.length > 0 ? suggestion(unknownName, known) : 'This tool takes none.';
    return `Unknown argument "${unknownName}". ${advice}`;
  }
  const missing = forms[0]?.required?.find(
    (name) => !Object.hasOwn(args, name) && forms.every(({ required }) => required?.includes(name)),
  );
  return missing === undefined ? undefined : `The argument "${missing}" is missing.`;
}

const wholeValidator = memoize((schema: JsonSchema) => compile(schema, (part) => part));

const partialValidator = memoize((schema: JsonSchema) =>
  compile(schema, (part) =>
    asAnyOf(Object.fromEntries(Object.entries(part).filter(([key]) => !ON_THE_WHOLE.test(key)))),
  ),
);

function asAnyOf({ oneOf, ...part }: JsonObject): JsonObject {
  return oneOf ? { ...part, allOf: [...listIn(part.allOf), { anyOf: oneOf }] } : part;
}

function compile(schema: JsonSchema, adapt: (part: JsonObject) => JsonObject): ValidateFunction {
  const targets = new Map<JsonObject, number>();
  const write = (part: JsonObject): JsonObject => {
    const { $ref: _, ...written } = adapt(withLongIntegers(part, mapSubschemas(part, write)));
    const target = targetOf(part);
    if (!target) return written;
    targets.set(target, targets.get(target) ?? targets.size);
    return { ...written, $ref: `#/$defs/${targets.get(target)}` };
  };
  const root = write(asRead(schema));
  const $defs: Record<number, JsonObject> = {};
  for (const [target, index] of targets) $defs[index] = write(target);

  // Ajv is loaded by the first call that is checked. One instance would keep every schema for ever.
  const { Ajv2020 } = require('ajv/dist/2020') as typeof import('ajv/dist/2020');
  return new Ajv2020({ ...OPTIONS, formats: formats() }).compile({ ...root, $defs });
}

/** A long integer comes as the text of its digits, so a schema for numbers must take such a text. */
function withLongIntegers(part: JsonObject, written: JsonObject): JsonObject {
  const isNumeric = (type: Json) => type === 'integer' || type === 'number';
  const own = listIn(part.type);
  if (own.some(isNumeric) && !own.includes('string'))
    return { ...written, type: [...own, 'string'], numeric: own };
  // Such a text fits both sides of "a text or a number".
  const types = (part.oneOf && typesOf(part)) || [];
  return types.some(isNumeric) && types.includes('string') ? asAnyOf(written) : written;
}

/** A bound that is so large has been rounded itself, so only a clear miss counts. */
function brokenBound(digits: string, part: Record<string, unknown>): string | undefined {
  return BOUNDS.find((key) =>
    /min/i.test(key) ? Number(digits) < Number(part[key]) : Number(digits) > Number(part[key]),
  );
}

function formats(): Record<string, Format> {
  const { fullFormats } = require('ajv-formats/dist/formats');
  const timed = (name: string, like = name) => {
    const test = fullFormats[like].validate ?? fullFormats[like];
    const fits = (text: string) => (test instanceof RegExp ? test.test(text) : test(text));
    return [name, (text: string) => withinTime(`the format ${name}`, () => fits(text))];
  };
  return Object.fromEntries([
    ...FORMATS.map((name) => timed(name)),
    // Pydantic writes these formats, and takes a value that has no zone.
    timed('date-time', 'iso-date-time'),
    timed('time', 'iso-time'),
  ]);
}

function problemBy(validate: ValidateFunction, value: Json): string | undefined {
  return metered(() => validate(value)) ? undefined : describe(validate.errors ?? []);
}

/** A union gives an error for each of its choices. The one that got furthest is the one that was meant. */
function describe(errors: readonly ErrorObject[]): string {
  const depth = ({ instancePath }: ErrorObject) => instancePath.split('/').length;
  const isTag = ({ keyword }: ErrorObject) => keyword === 'const';
  const rank = (error: ErrorObject) => {
    if (/^(?:anyOf|oneOf|if|propertyNames)$/.test(error.keyword)) return 0;
    if (isTag(error)) return depth(error) - 0.25;
    return depth(error) + (typesWanted(error) ? 0 : 0.5) + (namedBy(error) === undefined ? 0 : 0.5);
  };
  const [cause] = errors.toSorted((a, b) => rank(b) - rank(a)) as [ErrorObject];
  const { keyword, instancePath, message, propertyName, parentSchema = {} } = cause;
  const alike = errors.filter((error) => error.instancePath === instancePath);
  const path = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const name = [...path, namedBy(cause) ?? []].flat().join('.');
  const holder = name ? `the argument "${name}"` : 'the call';
  const subject =
    propertyName === undefined ? `T${holder.slice(1)}` : `The key "${propertyName}" in ${holder}`;
  const value = cause.data as Json;

  const listed = alike.flatMap((error) => {
    if (error.keyword === 'enum') return error.params.allowedValues;
    return isTag(error) ? [error.params.allowedValue] : [];
  });
  if (listed.length > 0 && (typesWanted(cause) || /^(?:enum|const)$/.test(keyword)))
    return `${subject} does not match any of ${showJson(listed)}.`;
  if (typesWanted(cause)) {
    const wanted = new Set(alike.flatMap((error) => typesWanted(error) ?? []));
    const types = listOf([...wanted].map(showJson), 'or');
    return `${subject} must have type ${types}, not "${typesOfValue(value).at(-1)}".`;
  }
  switch (keyword) {
    case 'required':
      return `${subject} is missing.`;
    case 'additionalProperties':
    case 'unevaluatedProperties': {
      const known = Object.keys(parentSchema.properties ?? {});
      const advice = known.length > 0 ? ` ${suggestion(namedBy(cause) ?? '', known)}` : '';
      return `Unknown argument "${name}".${advice}`;
    }
    case 'false schema':
    case 'not':
      return `${subject} is not allowed.`;
    case 'numeric': {
      const bound = brokenBound(String(value), parentSchema) ?? '';
      return `${subject} is past its ${bound}, ${parentSchema[bound]}.`;
    }
    default:
      return `${subject} ${message?.replace('NOT', 'not')}.`;
  }
}

/** The types that were wanted, if the value had none of them. */
function typesWanted({ keyword, data, parentSchema }: ErrorObject): string[] | undefined {
  const isMistyped = keyword === 'type' || (keyword === 'numeric' && !isLongInteger(data));
  return isMistyped ? [parentSchema?.numeric ?? parentSchema?.type].flat() : undefined;
}

/** The key of a record that an error is about, where the record lacks it or must not have it. */
function namedBy({ keyword, params }: ErrorObject): string | undefined {
  if (keyword === 'required') return params.missingProperty;
  return params.additionalProperty ?? params.unevaluatedProperty;
}
