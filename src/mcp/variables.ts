import type { Json } from '../data/json';
import { type Server, ServerProblem } from './server';

/** A value as short as "true" or "eu-1" is no key, and turns up in results by chance. */
const SHORTEST_KEY = 8;

/** The user's variables that the domain names for a server. */
export type Variables = Readonly<Record<string, string>>;

export function variablesFor({ variables }: Server): Variables {
  return Object.fromEntries(
    variables.map((name) => {
      const value = process.env[name]?.trim();
      if (!value) throw new ServerProblem(`needs the variable ${name}, which is not set`);
      return [name, value];
    }),
  );
}

/** A server may echo its key, and all that it says goes on to a model and a run's file. */
export function withoutKeys<Value extends Json>(value: Value, variables: Variables): Value {
  const keys = Object.entries(variables).filter(([, key]) => key.length >= SHORTEST_KEY);
  if (keys.length === 0) return value;
  const hide = (text: string) =>
    keys.reduce((rest, [name, key]) => rest.replaceAll(key, `[${name}]`), text);
  return JSON.parse(JSON.stringify(value), (_, inner) => {
    if (typeof inner === 'string') return hide(inner);
    if (typeof inner !== 'object' || inner === null || Array.isArray(inner)) return inner;
    return Object.fromEntries(Object.entries(inner).map(([name, one]) => [hide(name), one]));
  });
}
