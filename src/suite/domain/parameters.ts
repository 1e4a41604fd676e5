import type { Json, JsonObject } from '../../base/data/json';
import { DEFINITIONS, TYPES, typeNamed } from '../../base/data/read-schema';
import { error, type Finding } from '../../base/text/finding';
import { unknownName } from '../../base/text/suggest';
import { isWholeSchema } from '../../world/arguments';
import type { YamlValue } from '../yaml/value';

/** Reads `parameters`, keeping `enum: [01, 02]` as text where the type is `string`. */
export function readParameters(yaml: YamlValue, findings: Finding[]): JsonObject {
  const root = yaml.read() as JsonObject;
  const read = (schema: YamlValue) => readPart(schema, root, findings);
  return isWholeSchema(root) ? read(yaml) : mapEntries(yaml, read);
}

/** A bare type stands for `{ type }` at any depth. */
function readPart(yaml: YamlValue, root: JsonObject, findings: Finding[]): JsonObject {
  if (yaml.kind !== 'map') return { type: readType(yaml, findings) };
  const inner = (part: YamlValue) =>
    typeof part.read() === 'boolean' ? part.read() : readPart(part, root, findings);
  const definitions = Object.entries(root).filter(([key]) => DEFINITIONS.includes(key));
  const valueSchema = { ...Object.fromEntries(definitions), ...(yaml.read() as JsonObject) };
  return mapEntries(yaml, (value, key) => {
    if (key === 'type' && value.kind !== 'list') return readType(value, findings);
    if (key === 'type') return value.items().map((type) => readType(type, findings));
    if (/^(?:items|prefixItems|additionalProperties|allOf|anyOf|oneOf)$/.test(key))
      return value.kind === 'list' ? value.items().map(inner) : inner(value);
    if (key === 'properties' || DEFINITIONS.includes(key)) return mapEntries(value, inner);
    if (key === 'optional' && typeof value.read() !== 'boolean')
      findings.push(error(value.location, 'invalid-value', '"optional" must be true or false.'));
    if (key === 'enum') return value.items().map((item) => item.read(valueSchema));
    if (key === 'required' && value.kind !== 'list') {
      const message =
        'Here "required" is a list of names. A parameter is required unless it has "optional: true".';
      findings.push(error(value.keyLocation, 'invalid-value', message));
    }
    return value.read(key === 'default' || key === 'const' ? valueSchema : undefined);
  });
}

function readType(yaml: YamlValue, findings: Finding[]): string {
  const type = yaml.kind === 'scalar' ? yaml.text : yaml.typed;
  if ([...TYPES, 'any'].includes(String(typeNamed(type)))) return type;
  findings.push(unknownName(yaml.location, 'type', type, TYPES));
  return 'any';
}

function mapEntries(yaml: YamlValue, read: (value: YamlValue, key: string) => Json): JsonObject {
  return Object.fromEntries([...yaml.entries()].map(([key, value]) => [key, read(value, key)]));
}
