import { type JsonObject, leaves } from '../../data/json';

/** Each text and number in a call's arguments. All entries of a list are the one argument. */
export function argumentsOf(args: JsonObject): { argument: string; value: string }[] {
  return leaves(args)
    .filter(([, value]) => typeof value !== 'boolean')
    .map(([path, value]) => ({
      argument: path.filter((key) => typeof key === 'string').join('.'),
      value: String(value),
    }));
}
