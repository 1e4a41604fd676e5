import { showPath } from '../../base/data/json';
import { readJsonFile } from '../../base/input-file';
import { SetupError } from '../../base/text/setup-error';
import { type Weights, weightsSchema } from '../../suite/schema/mind';

export function readWeights(file: string): Weights {
  const { data, error } = weightsSchema.safeParse(readJsonFile(file));
  if (data) return data.weights;
  const [issue] = error.issues;
  const place = showPath(issue?.path.map(String) ?? []) || 'the top';
  throw new SetupError(
    `${file} is not a file from "rehearse almanac train". At ${place}: ${issue?.message}.`,
  );
}
