// A name in prose has no form. So a capitalised word that nothing accounts for is taken for one.

import { type Name, nameIn } from './find-names';
import { OPENERS } from './openers';
import { placeNames } from './places';
import { around, bare, KEY, startsSentence, type Text, wordsIn } from './texts';
import { ALSO_WORDS, CALENDAR, isDate, isThing, type Vocabulary } from './vocabulary';

const CAPITALISED = String.raw`(?:\p{Lu}['’])?\p{Lu}\p{L}+`;
const BETWEEN = String.raw`[ /-]|, (?=\p{Lu}{2})| \p{Lu}\.? | (?:v[ao]n|de[lnr]?|d[ai]|l[ae]|bin|al)(?: de[rn]| la)? `;
const RUN = new RegExp(
  String.raw`(?:(?<=\\[nrt])|(?<![\p{L}\p{N}_@#/]|\p{L}\.))${CAPITALISED}(?:(?:${BETWEEN})${CAPITALISED})*(?![\p{L}\p{N}_@]|-\d)`,
  'gu',
);
/** Such as WebSearch, but not McDonald. */
const IDENTIFIER = /^\p{Lu}\p{Ll}{2,}\p{Lu}\p{L}+$/u;
const BEFORE_MONTH = /\b(?:in|of|on|by|until|since|last|next|early|late|mid)[ -]$/i;

/** `known` are the words of the names that structure shows. */
export function guessNames(
  texts: readonly Text[],
  known: ReadonlySet<string>,
  { lower, things }: Vocabulary,
): Name[] {
  const places = placeNames();
  const isAccounted = (word: string) =>
    [word, word.slice(0, -1), word.slice(0, -2), `${word}s`].some(
      (form) => /^(?:e?s)?$/.test(word.slice(form.length)) && (lower.has(form) || things.has(form)),
    );
  const isOther = (word: string) => places.has(word) || CALENDAR.has(word);
  const isUnknown = (word: string) =>
    known.has(word) || !(isAccounted(word) || isOther(word) || ALSO_WORDS.has(word));
  const mayBeName = (word?: string) => word && (isUnknown(word) || ALSO_WORDS.has(word));

  const runs = texts
    .filter((one) => !isThing(one) && one.key !== KEY.key)
    .flatMap((one) => runsIn(one, places));
  // Beside an ordinary word, a capital is more likely a heading's.
  const plain = runs.filter(({ words }) => words.every(({ word }) => mayBeName(word)));
  const standing = (own: typeof runs) =>
    new Set(own.flatMap(({ words }) => words.flatMap(({ word, stands }) => (stands ? word : []))));
  const echoed = standing(plain.filter(({ by }) => by === 'agent'));
  const written = runs.map(({ by, words }) =>
    words
      .filter(({ word, stands }, at) => {
        if (by === 'agent') return false;
        if (mayBeName(words[at - 1]?.word) || mayBeName(words[at + 1]?.word))
          return mayBeName(word) || isOther(word);
        // A prompt is full of the firm's own words, so there one alone needs a witness.
        if (isUnknown(word)) return (stands && by !== 'prompt') || echoed.has(word);
        return stands && by === 'customer' && ALSO_WORDS.has(word) && !things.has(word);
      })
      .map(({ word }) => word),
  );
  // A customer may type in lower case what others write as a name.
  const typed = texts.flatMap(({ by, text }) => (by === 'customer' ? wordsIn(text) : []));
  const elsewhere = standing(plain);
  const repeated = typed.filter((word) => elsewhere.has(word) && isUnknown(word));
  const isNew = (word: string) => !known.has(word) && !known.has(word.replace(/s$/, ''));
  return [...written, ...repeated.map((word) => [word])].filter((name) => name.some(isNew));
}

/** A word `stands` out unless shouting explains its capital, or a start that a sentence may well have. */
function runsIn({ text, by }: Text, places: ReadonlySet<string>) {
  return [...text.matchAll(RUN)].flatMap(({ 0: run, index }) => {
    if (by !== 'customer' && IDENTIFIER.test(run)) return [];
    if (by === 'prompt' && isHeading(...around(text, index, run.length))) return [];
    const all = [...run.matchAll(/\p{Lu}\p{L}+/gu)].flatMap(({ 0: written, index: at }) => {
      const [before, after] = around(text, index + at, written.length);
      const isShouted = /^\p{Lu}+s?$/u.test(written);
      if (isShouted && (written.length < 4 || by === 'prompt' || by === 'agent')) return [];
      const isMonth = CALENDAR.has(bare(written)) && BEFORE_MONTH.test(before);
      if (isMonth || isDate(bare(written), before, after) || /^['’]t\b/i.test(after)) return [];
      const stands = startsSentence(before)
        ? by === 'customer' && !OPENERS.has(bare(written))
        : !isShouted;
      return nameIn(written).map((word) => ({ word, stands }));
    });
    const startsPlace = (at: number) => places.has(`${all[at]?.word} ${all[at + 1]?.word}`);
    return { by, words: all.filter((_, at) => !startsPlace(at) && !startsPlace(at - 1)) };
  });
}

function isHeading(before: string, after: string): boolean {
  const isValue = /\p{L}\**[:=>][ "'*]*$/u.test(before);
  const goesOn = /^(?: [\p{Ll}(<]|['’]s|,)/u.test(after);
  return !isValue && (/(?:^|\n)#.*$/.test(before) || (startsSentence(before) && !goesOn));
}
