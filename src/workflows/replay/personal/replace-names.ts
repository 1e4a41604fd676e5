// Each word of a name has one stand-in, in every spelling.

import { groupBy } from '../../../base/data/collections';
import type { Name } from './find-names';
import { around, bare, type Field, KEY, type Text, WORD, wordsIn } from './texts';
import { ALSO_WORDS, CALENDAR, isDate, type Vocabulary } from './vocabulary';

const STARTS = ['Al', 'Bren', 'Cor', 'Dal', 'El', 'Fen', 'Gar', 'Hal', 'Kel', 'Lan', 'Mar'];
const ENDS = ['den', 'ley', 'ton', 'wick', 'by', 'mont', 'ward'];
/** How many words may lie between the parts of one name, as in `first_name: Ada, last_name: Byrne`. */
const NEAR = 4;

/**
 * Stand-ins are given out in order, so they say nothing of the names. A whole name that `held` has
 * stays, and so does a single word of it that is not `sure` to be a name.
 */
export function nameStandIns(
  names: readonly Name[],
  sure: ReadonlySet<string>,
  texts: readonly Text[],
  held: string,
) {
  const heldWords = wordsIn(held);
  const places = groupBy(heldWords.keys(), (at) => heldWords[at]);
  const isHeld = ([first, ...rest]: Name) =>
    places.get(first)?.some((at) => {
      const near = heldWords.slice(Math.max(0, at - NEAR), at + NEAR + 1);
      return rest.every((word) => near.includes(word));
    });
  const distinct = [...new Map(names.map((name) => [name.join(), name])).values()];
  const kept = distinct.filter(
    (name) => isHeld(name) && (name.length > 1 || !sure.has(name.join())),
  );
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
  return { standIns, isHeld: stays.size > 0 };
}

const isCapital = (word: string) => /^\p{Lu}/u.test(word);

function madeUpName(n: number): string {
  const round = Math.floor(n / (STARTS.length * ENDS.length));
  const start = round > 0 ? madeUpName(round - 1) : '';
  const own = `${STARTS[n % STARTS.length]}${ENDS[n % ENDS.length]}`;
  return start ? start + own.toLowerCase() : own;
}

export function nameReplacer(
  standIns: ReadonlyMap<string, string>,
  sure: ReadonlySet<string>,
  vocabulary: Vocabulary,
) {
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

  /** For a word that was only guessed, or that stands in a key or among the agent's instructions. */
  function looksLikeName(
    written: string,
    [before, after]: [string, string],
    field: Field,
  ): boolean {
    const word = bare(written);
    const isCode = written.length <= 3 && written === written.toUpperCase();
    if (!isOrdinary(word) && !isCode) return true;
    const [, left = ''] = /(\p{L}+)(?:[_.+ -]|, | \p{Lu}\.? )?$/u.exec(before) ?? [];
    const [, right = ''] = /^(?:[_.+ -]|, | \p{Lu}\.? )?(\p{L}+)/u.exec(after) ?? [];
    const isPart = (other = '') =>
      standIns.has(bare(other)) && bare(other) !== word && isCapital(other) === isCapital(written);
    if (isPart(left.match(WORD)?.at(-1)) || isPart(right.match(WORD)?.[0])) return true;
    if (isCode || field === KEY) return false;
    return isCapital(written) || (word.length > 2 && /^[_.]?\d/.test(after));
  }

  /** In the conversation, a `sure` name goes even where it may be an ordinary word. */
  return (whole: string, field: Field, isConversation: boolean): string => {
    const text = caseless.reduce(
      (rest, word) => rest.replaceAll(word, standIns.get(word) ?? word),
      whole,
    );
    return text.replace(WORD, (written, at: number) => {
      const word = bare(written);
      const own = standIns.get(word);
      const beside = around(text, at, written.length);
      const isSure = isConversation && field !== KEY && sure.has(word);
      if (own && (isDate(word, ...beside) || !(isSure || looksLikeName(written, beside, field))))
        return written;
      const standIn = own ?? runTogether(word);
      if (!standIn) return written;
      if (written === written.toLowerCase()) return standIn.toLowerCase();
      return written === written.toUpperCase() ? standIn.toUpperCase() : standIn;
    });
  };
}
