// Each word of a name has one stand-in, in every spelling, but stays where it is an ordinary word.

import { groupBy } from '../../../base/data/collections';
import { isNameField, type Name } from './find-names';
import { around, bare, type Field, KEY, startsSentence, type Text, WORD, wordsIn } from './texts';
import { ALSO_WORDS, CALENDAR, isDate, isThing, type Vocabulary } from './vocabulary';

const STARTS = ['Al', 'Bren', 'Cor', 'Dal', 'El', 'Fen', 'Gar', 'Hal', 'Kel', 'Lan', 'Mar'];
const ENDS = ['den', 'ley', 'ton', 'wick', 'by', 'mont', 'ward'];
/** How many words may lie between the parts of one name, as in `first_name: Ada, last_name: Byrne`. */
const NEAR = 4;

/** Stand-ins are given out in order, so they say nothing of the names. Those that `held` has stay. */
export function nameStandIns(names: readonly Name[], texts: readonly Text[], held: string) {
  const heldWords = wordsIn(held);
  const places = groupBy(heldWords.keys(), (at) => heldWords[at]);
  const isHeld = ([first, ...rest]: Name) =>
    places.get(first)?.some((at) => {
      const near = heldWords.slice(Math.max(0, at - NEAR), at + NEAR + 1);
      return rest.every((word) => near.includes(word));
    });
  const distinct = [...new Map(names.map((name) => [name.join(), name])).values()];
  const kept = distinct.filter(isHeld);
  // That the suite has some Ada does not make this Ada Byrne one of its own.
  const stays = new Set(kept.filter((name) => name.length > 1).flat());
  const words = new Set(distinct.filter((name) => !kept.includes(name)).flat());

  const taken = new Set(texts.flatMap(({ text }) => wordsIn(text)));
  const standIns = new Map<string, string>();
  let n = 0;
  for (const word of words) {
    while (taken.has(madeUpName(n).toLowerCase())) n++;
    if (!stays.has(word)) standIns.set(word, madeUpName(n++));
  }
  return { standIns, kept: stays.size };
}

const isCapital = (word: string) => /^\p{Lu}/u.test(word);

function madeUpName(n: number): string {
  const round = Math.floor(n / (STARTS.length * ENDS.length));
  const start = round > 0 ? madeUpName(round - 1) : '';
  const own = `${STARTS[n % STARTS.length]}${ENDS[n % ENDS.length]}`;
  return start ? start + own.toLowerCase() : own;
}

export function nameReplacer(standIns: ReadonlyMap<string, string>, vocabulary: Vocabulary) {
  const isOrdinary = (word: string) =>
    word.length < 3 ||
    [ALSO_WORDS, CALENDAR, vocabulary.lower, vocabulary.things].some((set) => set.has(word));
  const caseless = [...standIns.keys()].filter((word) => /\p{Lo}/u.test(word));
  caseless.sort((a, b) => b.length - a.length);

  /** `danawhitfield`, `dwhitfield` and `Whitfields`. */
  function runTogether(word: string): string | undefined {
    if (isOrdinary(word)) return undefined;
    for (let at = 1; at < Math.min(word.length, 30); at++) {
      const parts = [word.slice(0, at), word.slice(at)] as const;
      const [first, second] = parts.map((part) => standIns.get(part));
      if (first && second) return first + second.toLowerCase();
      const [short, long] = at === 1 ? parts : [parts[1], parts[0]];
      if (short.length === 1 && long.length > 4 && !isOrdinary(long) && standIns.has(long))
        return `${standIns.get(long)}${parts[1] === 's' ? 's' : ''}`;
    }
    return undefined;
  }

  function isName(written: string, [before, after]: [string, string], field: Field): boolean {
    const word = bare(written);
    const isCode = written.length <= 3 && written === written.toUpperCase();
    if (!isOrdinary(word) && !isCode) return true;
    const [, left = ''] = /(\p{L}+)(?:[_.+ -]|, | \p{Lu}\.? )?$/u.exec(before) ?? [];
    const [, right = ''] = /^(?:[_.+ -]|, | \p{Lu}\.? )?(\p{L}+)/u.exec(after) ?? [];
    const isPart = (other = '') =>
      standIns.has(bare(other)) && bare(other) !== word && isCapital(other) === isCapital(written);
    if (isPart(left.match(WORD)?.at(-1)) || isPart(right.match(WORD)?.[0])) return true;
    if (isCode || isDate(word, before, after) || isThing(field) || field === KEY) return false;
    if (!/^\p{Lu}\p{Ll}/u.test(written)) return word.length > 2 && /^[_.]?\d/.test(after);
    // It is part of another name in Brown Street or totalPrice, and "Will you" starts a question.
    if (/^ ?\p{Lu}\p{Ll}/u.test(after) || /(?<!\\)\p{L}$/u.test(before)) return false;
    return !startsSentence(before) || !/^ [\p{L}\p{N}]/u.test(after);
  }

  return (whole: string, field: Field): string => {
    const text = caseless.reduce(
      (rest, word) => rest.replaceAll(word, standIns.get(word) ?? word),
      whole,
    );
    const isCertain = isNameField(field, whole);
    return text.replace(WORD, (written, at: number) => {
      const own = standIns.get(bare(written));
      if (own && !isCertain && !isName(written, around(text, at, written.length), field))
        return written;
      const standIn = own ?? runTogether(bare(written));
      if (!standIn) return written;
      if (written === written.toLowerCase()) return standIn.toLowerCase();
      return written === written.toUpperCase() ? standIn.toUpperCase() : standIn;
    });
  };
}
