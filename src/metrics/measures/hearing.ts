import { errorsBetween } from '../../base/words/spoken';
import type { EpisodeEvent, Started } from '../../events/events';
import { wordsOf } from '../../events/words';
import { type Mark, type Measure, NOTHING } from './measure';

/** The word errors in all that went through recognition, and the customer's messages that have any. */
export function hearing(
  events: readonly EpisodeEvent[],
  voice: Started['voice'],
): { wer: Measure; misheard: Mark[] } {
  if (!voice) return { wer: NOTHING, misheard: [] };
  const wer = { sum: 0, n: 0, marks: [] as Mark[] };
  const misheard: Mark[] = [];
  for (const [event, one] of events.entries()) {
    if (one.type !== 'message' || (one.by === 'agent' && !voice.twoWay)) continue;
    const { said, heard } = wordsOf(one);
    const [errors, words] = [errorsBetween(said, heard), said.length];
    wer.sum += errors;
    wer.n += words;
    if (errors === 0) continue;
    const mark = { event, good: false, note: `${errors} of ${words} words were misheard` };
    wer.marks.push(mark);
    if (one.by === 'user') misheard.push(mark);
  }
  return { wer, misheard };
}
