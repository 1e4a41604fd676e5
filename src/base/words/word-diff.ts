import { diffArrays } from 'diff';
import { soundOf } from './spoken';

/** A stretch of a message as it was said and as it was heard. One of the two may be empty. */
interface Stretch {
  said: string;
  heard: string;
  /** False if the two are the same, or differ only in how they are written down. */
  misheard: boolean;
}

export function wordDiff(said: string, heard: string): Stretch[] {
  const [ours, theirs] = [wordsOf(said), wordsOf(heard)];
  const bare = (word: string) => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const stretches: { said: string[]; heard: string[]; changed: boolean }[] = [];
  for (const { count, added, removed } of diffArrays(ours.map(bare), theirs.map(bare))) {
    const changed = added || removed;
    if (!(changed && stretches.at(-1)?.changed)) stretches.push({ said: [], heard: [], changed });
    if (!added) stretches.at(-1)?.said.push(...ours.splice(0, count));
    if (!removed) stretches.at(-1)?.heard.push(...theirs.splice(0, count));
  }
  const alike = soundOf(said) === soundOf(heard);
  return stretches.map((stretch) => {
    const [said, heard] = [stretch.said.join(''), stretch.heard.join('')];
    return { said, heard, misheard: stretch.changed && !alike && soundOf(said) !== soundOf(heard) };
  });
}

/** Each keeps the space after it. */
function wordsOf(text: string): string[] {
  return text.match(/\S+\s*/g) ?? [];
}
