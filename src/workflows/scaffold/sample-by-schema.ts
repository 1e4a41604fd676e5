import { child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { branches, type JsonSchema } from '../../base/data/json-schema';
import { messageOf } from '../../base/text/wording';
import { nameInWords } from '../../suite/domain/tool-words';
import { argumentProblem, valueProblem } from '../../world/validator';
import { isIdentifier, sampleDay, sampleMoment, sampleText } from './sample-by-name';
import { textMatching } from './sample-by-pattern';

/** A schema that refers to itself is followed no deeper. */
const MAX_DEPTH = 8;
const MAX_ITEMS = 20;
/** One that branches as it does so would take for ever. */
const MAX_VALUES = 500;
const EXAMPLE =
  /(?:\be\.g\.|such as|for example|example:|\blike)[,:]? *(?:['"`]([^'"`\n]{1,60})['"`]|([#\w@.+-]*\d[\w@:-]*))/i;

/** A schema that has been read, so that each keyword has its proper shape. */
type Form = JsonObject & { properties?: JsonObject; required?: readonly string[] };

interface Walk {
  today: Date;
  depth: number;
  budget: { left: number };
}

/** The required arguments of a call. Where the schema cannot be met, they are only a best try. */
export function sampleArguments(root: JsonObject, today: Date): JsonObject {
  const sampled = sample('', root, { today, depth: 0, budget: { left: MAX_VALUES } });
  return isObject(sampled) ? sampled : {};
}

/** The optional arguments that a prompt may demand. A switch or a setting with a default is none. */
export function sampleOptions(root: JsonObject, today: Date): JsonObject {
  const [{ properties = {}, required = [] } = {}] = formsOf(root);
  const walk = { today, depth: 1, budget: { left: MAX_VALUES } };
  return Object.fromEntries(
    Object.entries(properties).flatMap(([name, schema]) => {
      const [form = {}] = formsOf(schema);
      if (required.includes(name) || !isBlank(form.default ?? null)) return [];
      const value = sample(name, schema, walk);
      return typeof value === 'boolean' ? [] : [[name, value]];
    }),
  );
}

/** Why a call with these arguments would be refused, if it would. */
export function refusalOf(schema: JsonObject, args: JsonObject): string | undefined {
  try {
    return argumentProblem(schema, args);
  } catch (thrown) {
    return messageOf(thrown);
  }
}

/** The plain forms that a schema can take, with null last. */
export function formsOf(schema: Json | undefined): Form[] {
  const forms = branches(schema as JsonSchema).slice(0, MAX_ITEMS) as Form[];
  return forms.toSorted((a, b) => Number(a.type === 'null') - Number(b.type === 'null'));
}

function sample(name: string, schema: Json | undefined, walk: Walk): Json {
  if (walk.depth > MAX_DEPTH || walk.budget.left-- <= 0) return null;
  // A tree ends where it may.
  if (walk.depth > 2 && isBranch(schema)) return null;
  let first: Json | undefined;
  for (const form of formsOf(schema)) {
    for (const value of candidates(name, form, { ...walk, depth: walk.depth + 1 })) {
      if (fits(value, schema)) return value;
      first ??= value;
    }
  }
  return first ?? null;
}

function isBranch(schema: Json | undefined): boolean {
  const forms = formsOf(schema);
  return forms.some(({ properties }) => properties) && forms.some(({ type }) => type === 'null');
}

function fits(value: Json, schema: Json | undefined): boolean {
  try {
    return !isObject(schema) || !valueProblem(schema, value);
  } catch {
    return false;
  }
}

/** From the most plausible to the most likely to be valid. */
function candidates(name: string, form: Form, walk: Walk): Json[] {
  if (form.const !== undefined) return [form.const];
  if (isList(form.enum))
    return form.enum.toSorted((a, b) => Number(isBlank(a)) - Number(isBlank(b)));
  const examples = isList(form.examples) ? form.examples : [];
  const given = [...examples, form.example ?? null, form.default ?? null];
  return [...given.filter((value) => !isBlank(value)), ...madeUp(name, form, walk)];
}

function madeUp(name: string, form: Form, walk: Walk): Json[] {
  const types = [form.type ?? []].flat();
  const implied = form.properties ? 'object' : form.items ? 'array' : 'string';
  switch (types.find((type) => type !== 'null') ?? types[0] ?? implied) {
    case 'null':
      return [null];
    case 'boolean':
      return [!/\bdry run\b/.test(nameInWords(name))];
    case 'integer':
    case 'number':
      return numbers(name, form);
    case 'array':
      return [list(name, form, walk)];
    case 'object':
      return [record(form, walk)];
    default:
      return texts(name, form, walk.today);
  }
}

function numbers(name: string, form: Form): number[] {
  const step = Number(form.multipleOf ?? 1);
  const isMoney = /\b(?:amount|price|total|cost|cents)\b/.test(nameInWords(name));
  const usual = isIdentifier(name) ? 4821 : isMoney ? 25 : 2;
  const low = Number(form.minimum ?? form.exclusiveMinimum ?? usual);
  const high = Number(form.maximum ?? form.exclusiveMaximum ?? usual);
  const near = [usual, low, low + step, high, high - step];
  return [...near.map((value) => Math.ceil(value / step) * step), (low + high) / 2];
}

function list(name: string, form: Form, walk: Walk): Json[] {
  if (isList(form.prefixItems)) return form.prefixItems.map((item) => sample(name, item, walk));
  const usual = form.maxItems === 0 || walk.depth > MAX_DEPTH / 2 ? 0 : 1;
  const length = Math.min(Math.max(Number(form.minItems) || 0, usual), MAX_ITEMS);
  if (length === 0) return [];
  const item = sample(name, form.items, walk);
  const [{ enum: options } = {}] = formsOf(form.items);
  return Array.from({ length }, (_, index) => {
    if (index === 0 || !form.uniqueItems) return item;
    if (isList(options)) return options[index] ?? item;
    if (typeof item === 'number') return item + index;
    return typeof item === 'string' ? item.replace(/.(?=@|$)/, String(index)) : item;
  });
}

function record({ properties = {}, required = [], minProperties }: Form, walk: Walk): JsonObject {
  const all = Object.keys(properties);
  // With nothing required, a call would still make no sense without its first fields.
  const names = required.length > 0 ? required : all.slice(0, walk.depth > 3 ? 0 : 2);
  const filled = [...new Set([...names, ...all.slice(0, Number(minProperties) || 0)])];
  return Object.fromEntries(
    filled.map((name) => [name, sample(name, child(properties, name), walk)]),
  );
}

function texts(name: string, form: Form, today: Date): string[] {
  const byFormat: JsonObject = {
    date: sampleDay(name, today),
    'date-time': sampleMoment(name, today),
    time: '09:00:00Z',
    duration: 'PT30M',
    email: sampleText('email', today),
    uri: sampleText('url', today),
    url: sampleText('url', today),
    hostname: 'example.com',
    ipv4: '192.0.2.1',
    ipv6: '2001:db8::1',
    uuid: '3f2b8c1e-5d47-4a90-b6e3-7c1d9a204e58',
  };
  const formatted = child(byFormat, String(form.format));
  const named = String(formatted ?? sampleText(name, today));
  const [, quoted, bare] = EXAMPLE.exec(String(form.description ?? '')) ?? [];
  // A date from a description is long past, and an address in one may be somebody's.
  const example = /^\d{4}-\d\d-\d\d|@/.test(named) ? undefined : (quoted ?? bare);
  const least = Math.min(Number(form.minLength) || 0, 1000);
  const { pattern } = form;
  return [
    ...(example ? [example] : []),
    named,
    ...(typeof pattern === 'string' ? [4, least, 1].map((n) => textMatching(pattern, n)) : []),
    named.padEnd(least, named.includes(' ') ? ` ${named}` : '0').replace(/ $/, '.'),
    named.replace(/[^\p{L}\p{N}]/gu, '').slice(0, Number(form.maxLength) || undefined),
  ];
}

function isBlank(value: Json): boolean {
  return (
    value === null || value === '' || (typeof value === 'object' && !Object.keys(value).length)
  );
}
