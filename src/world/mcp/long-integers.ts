// The SDK takes arguments as values, so an integer past 2^53 passes through it as marked text.
import { randomUUID } from 'node:crypto';
import { isLongInteger, type JsonObject, leaves } from '../../base/data/json';
import { type JsonSchema, schemaAt, typesOf } from '../../base/data/json-schema';
import { update } from '../state';

const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** The schema is fetched only for a call that has such an integer. */
export async function markLongIntegers(
  args: JsonObject,
  fetchSchema: () => Promise<JsonSchema | undefined>,
): Promise<JsonObject> {
  const long = leaves(args).filter(([, value]) => isLongInteger(value));
  const schema = long.length > 0 ? await fetchSchema() : undefined;
  return long
    .filter(([path]) => typesOf(schemaAt(schema, path))?.includes('string') === false)
    .reduce((marked, [path, digits]) => update(marked, path, () => MARK + digits), args);
}

/** A message's JSON, with the marked ones as numbers again. */
export function unmarked(json: string): string {
  return json.replace(MARKED, '$1');
}
