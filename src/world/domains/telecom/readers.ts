// Checks for values that no tool schema covers: the data, and the arguments of functions.

/** Returns a fresh, typed copy of `value`, or throws an `Error` that names it by `path`. */
export type Reader<T> = (value: unknown, path: string) => T;

export type Fields = Record<string, Reader<unknown>>;
export type Read<F extends Fields> = { [Name in keyof F]: ReturnType<F[Name]> };

function reject(value: unknown, path: string, wanted: string): never {
  if (value === undefined) throw new Error(`"${path}" is missing. It must be ${wanted}.`);
  const container = Array.isArray(value) ? 'a list' : isMap(value) && 'an object';
  throw new Error(`"${path}" must be ${wanted}, not ${container || JSON.stringify(value)}.`);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function below(path: string, key: string): string {
  return path ? `${path}.${key}` : key;
}

export const text: Reader<string> = (value, path) =>
  typeof value === 'string' ? value : reject(value, path, 'text');

/** Bills are sorted by their dates as text, which only this form allows. */
export const date: Reader<string> = (value, path) =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\d/.test(value)
    ? value
    : reject(value, path, 'a date as YYYY-MM-DD');

export const number: Reader<number> = (value, path) =>
  typeof value === 'number' && Number.isFinite(value) ? value : reject(value, path, 'a number');

export const integer: Reader<number> = (value, path) =>
  typeof value === 'number' && Number.isInteger(value)
    ? value
    : reject(value, path, 'a whole number');

export const flag: Reader<boolean> = (value, path) =>
  typeof value === 'boolean' ? value : reject(value, path, 'true or false');

export const object: Reader<Record<string, unknown>> = (value, path) =>
  isMap(value) ? value : reject(value, path, 'an object');

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Reader<Choice> {
  return (value, path) =>
    choices.find((choice) => choice === value) ??
    reject(value, path, `one of ${choices.join(', ')}`);
}

/** The default is read like a given value, so `{}` fills in a whole object and nothing is shared. */
export function withDefault<T>(read: Reader<T>, fallback: unknown): Reader<T> {
  return (value, path) => read(value === undefined ? fallback : value, path);
}

/** Null is allowed, and stands for a value that is left out. */
export function optional<T>(read: Reader<T>): Reader<T | null> {
  return (value, path) => (value === undefined || value === null ? null : read(value, path));
}

export function listOf<T>(read: Reader<T>): Reader<T[]> {
  return (value, path) =>
    Array.isArray(value)
      ? value.map((item, index) => read(item, `${path}[${index}]`))
      : reject(value, path, 'a list');
}

export function mapOf<T>(read: Reader<T>): Reader<Record<string, T>> {
  return (value, path) =>
    Object.fromEntries(
      Object.entries(object(value, path)).map(([key, item]) => [key, read(item, below(path, key))]),
    );
}

/** An object with these fields. Any others are kept, for the tools that a suite adds. */
export function record<F extends Fields>(fields: F): Reader<Read<F>> {
  return (value, path) => {
    const given = object(value, path);
    const known = Object.entries(fields).map(([key, read]) => [
      key,
      read(given[key], below(path, key)),
    ]);
    const others = Object.entries(given).filter(([key]) => !Object.hasOwn(fields, key));
    return Object.fromEntries([...known, ...structuredClone(others)]) as Read<F>;
  };
}

/** An object with these fields and no others, so that a misspelt name cannot pass for a default. */
export function exactly<F extends Fields>(fields: F): Reader<Read<F>> {
  const names = Object.keys(fields);
  const read = record(fields);
  return (value, path) => {
    const stranger = Object.keys(object(value, path)).find((key) => !names.includes(key));
    if (stranger === undefined) return read(value, path);
    const advice = names.length > 0 ? `Use ${names.join(', ')}.` : 'Nothing is expected here.';
    throw new Error(`"${below(path, stranger)}" is unknown. ${advice}`);
  };
}
