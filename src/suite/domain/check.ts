// What only a whole domain shows, whether its tools are declared, imported, a module's or a server's.
import type { Path } from '../../base/data/json';
import { branches, childSchema, type JsonSchema, propertiesOf } from '../../base/data/json-schema';
import { readSchema } from '../../base/data/read-schema';
import { error, type Finding, type Location, warning } from '../../base/text/finding';
import { unknownName } from '../../base/text/suggest';
import type { Domain } from '../../world/domain';

export function checkSchema(name: string, parameters: object, at: Location): Finding[] {
  return readSchema(parameters).problems.map((problem) => {
    const message = `The parameters of ${name} are not a valid JSON Schema. ${problem}`;
    return error(at, 'invalid-value', message);
  });
}

/** A path of `compare` that names no tool or argument leaves in what it was meant to leave out. */
export function checkComparePath(
  [root, tool, ...keys]: Path,
  location: Location,
  { tools, state }: Pick<Domain, 'tools' | 'state'>,
): Finding[] {
  if (root !== 'calls' || 'calls' in state || tool === undefined) return [];
  const unknown = (kind: string, name: string | number, known: string[]) => {
    const { rule, message } = unknownName(location, kind, String(name), [...new Set(known)]);
    return [warning(location, rule, `This path of "compare" has no effect. ${message}`)];
  };
  const infos = tools.map(({ info }) => info);
  let schemas = infos.flatMap((info) =>
    tool === '*' || info.name === tool ? info.parameters : [],
  );
  const names = infos.map(({ name }) => name);
  if (schemas.length === 0) return unknown('tool', tool, names);
  for (const key of keys) {
    if (schemas.flatMap(branches).some(takesAnything)) break;
    const known = schemas.flatMap((schema) => [...propertiesOf(schema).keys()]);
    const index = /^\d+$/.test(String(key)) ? [Number(key)] : [];
    const meant = key === '*' ? [0, '*', ...known] : [String(key), ...index];
    schemas = schemas.flatMap((schema) => meant.flatMap((one) => childSchema(schema, one) ?? []));
    if (schemas.length === 0) return unknown('argument', key, known);
  }
  return [];
}

function takesAnything({ type, properties, items, additionalProperties }: JsonSchema): boolean {
  const isBare = !items && Object.keys(properties ?? {}).length === 0;
  const mayHold = [type ?? 'object'].flat().some((one) => one === 'object' || one === 'array');
  return additionalProperties === true || (mayHold && isBare && additionalProperties === undefined);
}
