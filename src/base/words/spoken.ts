// Compares texts as a listener would: case, punctuation and the spelling of numbers mean nothing.
import { distance } from 'fastest-levenshtein';
import { numbersAsDigits } from './number-words';
import { withoutSpellingAids } from './spelling';
import { foldText } from './tokens';

const WORD = /[\p{L}\p{M}]+|\p{N}+/gu;
/** Most texts have none of these, and are spared the passes that deal with them. */
const HAS_MARKS = /['’@%]/;
const NINE = '9'.charCodeAt(0);
const SIGNS = new Set(
  'dot point dash hyphen underscore slash hash hashtag plus dollar dollars'.split(' '),
);

/**
 * The words of a text as they sound. Each digit is a word, so "#W-204" and "w two oh four" both
 * give w, 2, 0, 4. Signs such as "dot" are left out, whether written or named.
 */
export function spokenWords(text: string): string[] {
  let plain = withoutSpellingAids(foldText(text));
  if (HAS_MARKS.test(plain))
    plain = plain.replace(/['’]/g, '').replaceAll('@', ' at ').replaceAll('%', ' percent ');
  const words: string[] = [];
  for (const word of numbersAsDigits(plain.match(WORD) ?? [])) {
    if (word.charCodeAt(0) <= NINE) for (const digit of word) words.push(digit);
    else if (!SIGNS.has(word)) words.push(word);
  }
  return words;
}

/** Equal for two texts that differ only in how they are written down, spaces included. */
export function soundOf(text: string): string {
  return spokenWords(text).join('');
}

/** Whether some run of `words` makes up `sound`, as "w", "2", "0", "4" makes up "w204". */
export function holdsSound(words: readonly string[], sound: string): boolean {
  return findSound(words, sound) !== undefined;
}

/** The first such run. One that is only part of a longer number is another number. */
export function findSound(
  words: readonly string[],
  sound: string,
): { start: number; end: number } | undefined {
  for (let start = 0; start < words.length; start++) {
    let end = start;
    let length = 0;
    while (end < words.length && sound.startsWith(words[end] ?? '', length))
      length += words[end++]?.length ?? 0;
    if (length > 0 && length === sound.length && standsAlone(words, start, end))
      return { start, end };
  }
  return undefined;
}

/** The run of `words` that sounds most like `sound`, if it is within `maxEdits` letters of it. */
export function nearestSound(
  words: readonly string[],
  sound: string,
  maxEdits: number,
): { sound: string; edits: number } | undefined {
  let best: { sound: string; edits: number } | undefined;
  for (let start = 0; start < words.length; start++) {
    let run = '';
    for (let end = start + 1; end <= words.length; end++) {
      run += words[end - 1];
      if (run.length > sound.length + maxEdits) break;
      if (run.length < sound.length - maxEdits || !standsAlone(words, start, end)) continue;
      const edits = distance(run, sound);
      if (edits <= maxEdits && edits < (best?.edits ?? Number.POSITIVE_INFINITY))
        best = { sound: run, edits };
    }
  }
  return best;
}

/** The words lost, added or changed on the way from `said` to `heard`, and how many were said. */
export function wordErrors(said: string, heard: string): { errors: number; words: number } {
  const truth = spokenWords(said);
  const errors = said === heard ? 0 : errorsBetween(truth, spokenWords(heard));
  return { errors, words: truth.length };
}

/** The same count, for texts that are already split into their spoken words. */
export function errorsBetween(truth: readonly string[], result: readonly string[]): number {
  if (truth === result || truth.join('') === result.join('')) return 0;
  // The library measures strings, so each distinct word becomes one character.
  const distinct = [...new Set([...truth, ...result])];
  const codes = new Map(distinct.map((word, code) => [word, String.fromCharCode(code)]));
  const encode = (words: readonly string[]) => words.map((word) => codes.get(word)).join('');
  return distance(encode(truth), encode(result));
}

function standsAlone(words: readonly string[], start: number, end: number): boolean {
  const splitsNumber = (at: number) => isDigit(words[at - 1]) && isDigit(words[at]);
  return !splitsNumber(start) && !splitsNumber(end);
}

function isDigit(word = ''): boolean {
  return word >= '0' && word <= '9';
}
