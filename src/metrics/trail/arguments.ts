import { isList, type Json, type JsonObject } from '../../base/data/json';

/** Each text and number in a call's arguments. All entries of a list are the one argument. */
export function argumentsOf(args: JsonObject): { argument: string; value: string }[] {
  const found: { argument: string; value: string }[] = [];
  const walk = (value: Json, argument: string) => {
    if (value === null || typeof value === 'boolean') return;
    if (typeof value !== 'object') found.push({ argument, value: String(value) });
    else if (isList(value)) for (const item of value) walk(item, argument);
    else
      for (const [key, item] of Object.entries(value))
        walk(item, argument ? `${argument}.${key}` : key);
  };
  walk(args, '');
  return found;
}
