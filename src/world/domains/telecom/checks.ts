// Checks for values that no tool schema covers: the data, and the arguments of functions.

import * as z from 'zod';

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
};

export const text = z.string();
export const number = z.number();
export const flag = z.boolean();

/** Null is allowed, and stands for a value that is left out. */
export function optional<Value>(schema: z.ZodType<Value>) {
  return schema.nullable().default(null);
}

/** An object with these fields and no others, so that a misspelt name cannot pass for a default. */
export function exactly<Fields extends z.ZodRawShape>(fields: Fields) {
  const names = Object.keys(fields).join(', ');
  const advice = names ? `Use ${names}.` : 'Nothing is expected here.';
  return z.strictObject(fields, {
    error: ({ code }) => (code === 'unrecognized_keys' ? advice : undefined),
  });
}

/** Returns a typed copy of `value` with its defaults, or throws an `Error` that names the place. */
export function read<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  // These values are small, so compiling a schema would take longer than it saves.
  const parsed = schema.safeParse(value, { error: wantedBy, reportInput: true, jitless: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  // A misspelt name explains a missing one, so it is told first.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  throw new Error(issue && describe(issue));
}

function wantedBy(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `one of ${issue.values.join(', ')}`;
  return issue.code === 'invalid_type' ? (KINDS[issue.expected] ?? 'an object') : undefined;
}

function describe(issue: z.core.$ZodIssue): string {
  const { path, input, message } = issue;
  if (issue.code === 'unrecognized_keys')
    return `"${placeOf([...path, ...issue.keys.slice(0, 1)])}" is unknown. ${message}`;
  if (input === undefined) return `"${placeOf(path)}" is missing. It must be ${message}.`;
  const container = Array.isArray(input) ? 'a list' : 'an object';
  const given = typeof input === 'object' && input !== null ? container : JSON.stringify(input);
  return `"${placeOf(path)}" must be ${message}, not ${given}.`;
}

function placeOf(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return steps.join('').slice(1);
}
