import { fingerprint } from '../base/data/fingerprint';
import * as s from '../base/data/shape';
import { EXAM, type Score } from '../grading/exam';
import type { Endpoint } from '../models/endpoints';
import { readNotes, storeNote } from './notes';

const score = s.fields({
  key: s.text,
  passed: s.flag,
  right: s.whole,
  of: s.whole,
  missed: s.texts,
});
const EXAMS = { name: 'exams', version: 1, shape: s.trusted<Score & { key: string }>(score) };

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
  return (await readNotes(suiteDir, EXAMS)).findLast((score) => score.key === key);
}
