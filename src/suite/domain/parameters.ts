import * as z from 'zod';
import type { Json, JsonObject } from '../../data/json';
import { error, type Finding } from '../../text/finding';
import { unknownName } from '../../text/suggest';
import { isWholeSchema } from '../../world/arguments';
import type { Source } from '../yaml/source';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
export const parameterType = z.enum(TYPES);

/** Reads `parameters`, keeping `enum: [01, 02]` as text where the type is `string`. */
export function readParameters(source: Source, findings: Finding[]): JsonObject {
  const whole = isWholeSchema(source.read() as JsonObject);
  const read = (schema: Source) => readSchema(schema, findings);
  return whole ? read(source) : mapEntries(source, read);
}

/** A bare type stands for `{ type }` at any depth. */
function readSchema(source: Source, findings: Finding[]): JsonObject {
  if (source.kind !== 'map') return { type: readType(source, findings) };
  const own = source.entries().get('type')?.read();
  const valueSchema = typeof own === 'string' ? { type: own } : {};
  return mapEntries(source, (value, key) => {
    if (key === 'type' && value.kind !== 'list') return readType(value, findings);
    if (key === 'type') return value.items().map((type) => readType(type, findings));
    if (key === 'items' && value.kind !== 'list') return readSchema(value, findings);
    if (key === 'properties') return mapEntries(value, (inner) => readSchema(inner, findings));
    if (key === 'optional' && typeof value.read() !== 'boolean')
      findings.push(error(value.location, 'invalid-value', '"optional" must be true or false.'));
    if (key === 'enum') return value.read({ type: 'array', items: valueSchema });
    if (key === 'required' && value.kind !== 'list') {
      const message =
        'Here "required" is a list of names. A parameter is required unless it has "optional: true".';
      findings.push(error(value.keyLocation, 'invalid-value', message));
    }
    return value.read(key === 'default' ? valueSchema : undefined);
  });
}

function readType(source: Source, findings: Finding[]): string {
  const type = source.kind === 'scalar' ? String(source.read()) : source.typed;
  if (!TYPES.includes(type)) findings.push(unknownName(source.location, 'type', type, TYPES));
  return type;
}

function mapEntries(source: Source, read: (value: Source, key: string) => Json): JsonObject {
  return Object.fromEntries([...source.entries()].map(([key, value]) => [key, read(value, key)]));
}
