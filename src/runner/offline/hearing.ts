import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import { holdsSpoken } from '../../base/words/holds-value';
import { mentions } from '../../base/words/mentions';
import { nearestSound, soundOf, spokenWords } from '../../base/words/spoken';
import { type Fact, isCode } from '../facts';

/** Past this share of its letters, a value is not misheard but missed. */
const MAX_WRONG = 0.4;

/** Words such as a reason, of which the sense is enough. Names and codes must be exact. */
export function isProse({ value }: Fact): boolean {
  return /^[\p{Ll} ]+$/u.test(value) && value.includes(' ');
}

/**
 * What a listener who knows the form of a value would write down from `text`: the value itself,
 * a near miss, or nothing. A word is taken for a name only where one is `expected`.
 */
export function valueIn(
  text: string,
  fact: Fact,
  facts: readonly Fact[],
  expected: boolean,
): string | undefined {
  const { value } = fact;
  const [words, sound] = [spokenWords(text), soundOf(value)];
  if (holdsSpoken(text, words, value, sound) || mentions(text, value)) return value;
  if (!expected && !isCode(value)) return undefined;
  const near = nearestSound(words, sound, Math.floor(sound.length * MAX_WRONG));
  if (!near) return undefined;
  const fitsAnother = facts.some(
    (other) => other !== fact && nearestSound([near.sound], soundOf(other.value), near.edits - 1),
  );
  if (fitsAnother) return undefined;
  return isProse(fact) ? value : inFormOf(value, near.sound);
}

/** Writes `sound` with the signs and the case of `value`: "w18952" like "#W18352" is "#W18952". */
function inFormOf(value: string, sound: string): string {
  const [lead = ''] = /^[^\p{L}\p{N}@]*/u.exec(value) ?? [];
  // Each piece is a letter and the signs after it.
  const pieces = value.slice(lead.length).split(/(?=[\p{L}\p{N}@])/u);
  const letterOf = (piece: string) => ([...piece][0] ?? '').toLowerCase();
  const upper = value === value.toUpperCase();
  let [written, signs] = [lead, ''];
  for (const { value: letters, added, removed } of diffArrays(pieces.map(letterOf), [
    ...withAtSign(sound, value),
  ])) {
    if (added) {
      written += upper ? letters.join('').toUpperCase() : letters.join('');
      continue;
    }
    const own = pieces.splice(0, letters.length).join('');
    if (removed) signs += own.replace(/[\p{L}\p{N}@]/gu, '');
    else [written, signs] = [written + signs + own, ''];
  }
  return written + signs;
}

/** The sign goes where the two halves of the address fit best, since its "at" may be misheard or lost. */
function withAtSign(sound: string, value: string): string {
  const sign = value.indexOf('@');
  if (sign < 0) return sound;
  const [name, domain] = [soundOf(value.slice(0, sign)), soundOf(value.slice(sign + 1))];
  let best = { written: sound, edits: Number.POSITIVE_INFINITY };
  // Of equal fits the first wins, so a word as long as "at" is tried first.
  for (const length of [2, 1, 0]) {
    for (let start = 0; start + length <= sound.length; start++) {
      const [before, after] = [sound.slice(0, start), sound.slice(start + length)];
      const word = sound.slice(start, start + length);
      const edits = distance(before, name) + distance(after, domain) + distance(word, 'at');
      if (edits < best.edits) best = { written: `${before}@${after}`, edits };
    }
  }
  return best.written;
}
