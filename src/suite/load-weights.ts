import { parseJson } from '../base/data/json';
import { error } from '../base/text/finding';
import type { SuiteReader } from './reader';
import { type Weights, weightsSchema } from './schema/mind';
import type { YamlValue } from './yaml/value';

export function loadWeights(reader: SuiteReader, path: YamlValue): Weights | undefined {
  const file = reader.nameOf(String(path.read()), path.location);
  const text = reader.text(file, path.location, 'json');
  if (text === undefined) return undefined;
  const { data } = weightsSchema.safeParse(parseJson(text));
  if (!data) {
    const message = `${file} is not a file of weights that this version can read. Make one with "rehearse almanac train".`;
    reader.findings.push(error(path.location, 'invalid-value', message));
  }
  return data?.weights;
}
