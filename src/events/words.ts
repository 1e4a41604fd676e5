import { memoize } from '../base/data/memoize';
import { spokenWords } from '../base/words/spoken';
import type { Message } from './events';

/** A message's spoken words, as said and as heard. Several metrics need them, and they are slow to find. */
export const wordsOf = memoize(({ said, heard }: Message) => {
  const words = spokenWords(said);
  return { said: words, heard: heard === said ? words : spokenWords(heard) };
});
