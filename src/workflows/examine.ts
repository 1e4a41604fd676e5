import { SetupError } from '../base/text/setup-error';
import { type Score, takeExam } from '../grading/exam';
import type { Access } from '../models/access';
import { connect } from '../models/connect';
import { chooseJudges, describeModel, OFFLINE } from '../models/endpoints';
import { modelReader } from '../runner/readers';
import { storeScore } from '../store/exams';
import type { LoadedSuite } from '../suite/suite';

/** The exam is always sat afresh, and the suite remembers the score. */
export async function examine(
  model: string,
  loaded: LoadedSuite | undefined,
  access: Access,
): Promise<Score & { model: string }> {
  const [endpoint = OFFLINE] = chooseJudges(loaded?.config?.models ?? {}, {
    ...access.overrides,
    judge: [model],
  });
  if (endpoint === OFFLINE) throw new SetupError('The stand-in cannot read. Name a model.');
  const reader = modelReader(model, endpoint, await connect(endpoint, access));
  access.notify?.(`${describeModel(endpoint)} sits the exam for readers`);
  const { score, problem } = await takeExam(reader, { signal: access.signal });
  if (problem) throw new SetupError(problem);
  if (loaded) storeScore(loaded.dir, endpoint, score);
  return { model, ...score };
}
