import { fingerprint } from '../base/data/fingerprint';
import { fields, flag, list, text, whole } from '../base/data/shape';
import { EXAM, type Score } from '../grading/exam';
import type { Endpoint } from '../models/endpoints';
import { type Notes, readNotes, storeNote } from './notes';

const EXAMS: Notes = {
  name: 'exams',
  version: 1,
  shape: fields({ key: text, passed: flag, right: whole, of: whole, missed: list(text) }),
};

/** A score holds for one model on one server, and lapses when the questions change. */
function keyOf({ name, baseUrl }: Endpoint): string {
  return fingerprint(name, baseUrl, ...EXAM.map(({ question }) => question.messages));
}

export function storeScore(suiteDir: string, model: Endpoint, score: Score): void {
  storeNote(suiteDir, EXAMS, { key: keyOf(model), model: model.name, ...score });
}

/** The model's latest score in the readers' exam, if it has sat it. */
export async function readScore(suiteDir: string, model: Endpoint): Promise<Score | undefined> {
  const key = keyOf(model);
  const scores = await readNotes<Score & { key: string }>(suiteDir, EXAMS);
  return scores.findLast((score) => score.key === key);
}
