import * as z from 'zod';
import { asText, type Json, type Path, valueAt } from '../../base/data/json';
import { type JsonSchema, propertiesOf, schemaAt, typesOf } from '../../base/data/json-schema';
import { memoize } from '../../base/data/memoize';
import { error, type Finding } from '../../base/text/finding';
import { nearest, unknownName } from '../../base/text/suggest';
import { listOf, sentence } from '../../base/text/wording';
import { homesOf, misplaced } from './misplaced';
import { COLON_IN_VALUE, needsQuotes } from './traps';
import type { YamlValue } from './value';

type Issue = z.core.$ZodIssue;

/** Nobody reads more, and each is compared with the others. */
const MAX_ISSUES = 100;

/** Each reads the whole value again, to try its fix. */
const MAX_MISPLACED = 5;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys',
};

export const jsonSchemaOf = memoize(
  (schema: z.ZodType) => z.toJSONSchema(schema, { io: 'input' }) as JsonSchema,
);

/**
 * The typed value, or undefined after saying in `findings` what is wrong with it and where. `whole`
 * also has the parts that `schema` leaves to be checked later.
 */
export function validate<Schema extends z.ZodType>(
  yaml: YamlValue,
  schema: Schema,
  findings: Finding[],
  whole: z.ZodType = schema,
): z.output<Schema> | undefined {
  const shape = jsonSchemaOf(schema);
  const value = yaml.read(shape);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  // `- My email: a@b.c` is a map to YAML, also where a text or a map of other keys may stand.
  const isProse = (path: Path) => {
    const [given, wanted] = [yaml.at(...path), schemaAt(shape, path)];
    const known = [...propertiesOf(wanted).keys()];
    const isOurs = (key: string) => known.includes(key) || nearest(key, known);
    return (
      known.length > 0 && wantsQuotes(given, wanted) && ![...given.entries().keys()].some(isOurs)
    );
  };
  const issues = result.error.issues.flatMap((issue) => narrow(issue, [], isProse));
  let tried = 0;
  const unknownKey = (key: string, path: Path): Finding => {
    const homes = homesOf(key, path, jsonSchemaOf(whole));
    const known = [...propertiesOf(schemaAt(shape, path)).keys()];
    const { fix, ...unknown } = unknownName(yaml.at(...path, key).keyLocation, 'key', key, known);
    if (homes.length > 0) {
      if (tried++ >= MAX_MISPLACED) return unknown;
      const elsewhere = misplaced(key, path, homes, { root: yaml, schema, shape });
      if (elsewhere) return elsewhere;
    }
    // A fix must not repeat a key.
    return fix && !yaml.at(...path).get(fix.text) ? { ...unknown, fix } : unknown;
  };
  const found = issues
    .slice(0, MAX_ISSUES)
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.slice(0, MAX_ISSUES).map((key) => unknownKey(key, issue.path as Path))
        : describe(issue, yaml, shape, value),
    );
  // A misspelt key is also a missing one, and saying so twice helps nobody.
  const guesses = found.map(({ fix }) => `"${fix?.text}" is missing.`);
  findings.push(
    ...found.filter(({ message }) => !guesses.some((guess) => message.startsWith(guess))),
  );
  return undefined;
}

/** A finding for each of the written `names` that is not a known one. */
export function unknownNames(names: YamlValue[], kind: string, known: string[]): Finding[] {
  return names.flatMap((yaml) => {
    const name = asText(yaml.read({ type: 'string' }));
    return known.includes(name) ? [] : unknownName(yaml.location, kind, name, known);
  });
}

/** Of a union's alternatives, the nearest one of the right type has the errors worth telling. */
function narrow(issue: Issue, parent: Issue['path'], isProse: (path: Path) => boolean): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code !== 'invalid_union' || isProse(path as Path)) return [{ ...issue, path }];
  const fitting = issue.errors
    .toSorted((a, b) => a.length - b.length)
    .find((errors) =>
      errors.every((inner) => inner.path.length > 0 || inner.code !== 'invalid_type'),
    );
  return fitting?.flatMap((inner) => narrow(inner, path, isProse)) ?? [{ ...issue, path }];
}

function wantsQuotes({ kind, typed }: YamlValue, schema: JsonSchema | undefined): boolean {
  return (
    Boolean(typesOf(schema)?.includes('string')) && kind === 'map' && /^[^{\n][^\n]*$/.test(typed)
  );
}

function describe(issue: Issue, root: YamlValue, shape: JsonSchema, all: Json): Finding[] {
  const path = issue.path as Path;
  const yaml = root.at(...path);
  const schema = schemaAt(shape, path);
  const value = valueAt(all, path);
  const key = path.findLast((part) => typeof part === 'string');
  const name = key === undefined ? 'This' : `"${key}"`;
  const subject = typeof path.at(-1) === 'number' ? `This entry of ${name}` : name;
  const invalid = (message: string) => [error(yaml.location, 'invalid-value', message)];

  if (issue.code === 'custom') return invalid(issue.message);
  if (value === undefined || value === null) {
    const state = yaml.kind === 'empty' ? 'has no value' : 'is missing';
    const message = `${subject} ${state}. ${schema?.description ?? ''}`.trim();
    return [error(yaml.location, 'missing-key', message)];
  }
  if (issue.code === 'invalid_value') {
    const allowed = issue.values.map(String);
    if (typeof value !== 'string' || typeof issue.values[0] !== 'string')
      return invalid(`${subject} must be ${listOf(allowed, 'or')}, but it is ${yaml.typed}.`);
    const unknown = unknownName(yaml.location, key ?? 'value', value, allowed);
    return [{ ...unknown, rule: 'invalid-value' }];
  }
  if (issue.code === 'too_small') {
    const sized = issue.origin === 'string' || issue.origin === 'array';
    const bound = `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
    return invalid(`${subject} ${sized ? 'is empty' : `must be ${bound}`}.`);
  }
  if (issue.code !== 'invalid_type' && issue.code !== 'invalid_union') {
    return invalid(sentence(`${subject} is not valid: ${issue.message}`));
  }
  if (wantsQuotes(yaml, schema)) return [needsQuotes(yaml.extent, yaml.typed, COLON_IN_VALUE)];
  const types = typesOf(schema) ?? [];
  const wanted = listOf([...new Set(types.map((type) => TYPE_NAMES[type] ?? type))], 'or');
  const given = yaml.kind === 'scalar' ? yaml.typed : `a ${yaml.kind}`;
  return invalid(`${subject} must be ${wanted}, but it is ${given}.`);
}
