// Where the sentences that rules and tasks quote stand in today's prompt.

import { diffArrays } from 'diff';
import { findQuote, type Location } from '../base/text/finding';
import { foldText } from '../base/words/tokens';
import type { PromptFile } from './prompt';
import { parsePrompt, type Sentence } from './sentences';

/** Some of the prompt, as it is written now. */
export interface Passage extends Location {
  quote: string;
}

/** A quote is gone if it has no `at`. `nearest` may then be what became of it. */
export type Placed = { at: Passage; nearest?: undefined } | { at?: undefined; nearest?: Passage };

/** A like sentence about something else differs in two places or more: "refund 100", "discount 20". */
const WORDS_FOR_ANOTHER_EDIT = 12;
const MAX_SENTENCES = 4;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Each quote follows small edits of its sentence, but never to one that another quote has word for word. */
export function placeQuotes(
  files: readonly PromptFile[],
  quotes: readonly string[],
): Map<string, Placed> {
  const { sources, sentences } = parsePrompt(files);
  const exact = new Map(
    quotes.map((quote) => {
      const [found] = sources.flatMap(({ file, body }) => findQuote(file, body, quote) ?? []);
      return [quote, found && { ...found, quote: quote.trim() }];
    }),
  );
  const taken = [...exact.values()].flatMap((found) => found ?? []);
  let free: Candidate[] | undefined;
  const place = (quote: string): Placed => {
    free ??= passagesOf(sentences).filter(({ at }) => !taken.some((one) => overlaps(one, at)));
    return follow(wordsOf(quote), free);
  };
  return new Map([...exact].map(([quote, at]) => [quote, at ? { at } : place(quote)]));
}

export function overlaps(a: Location, b: Location): boolean {
  const startsBeforeEnd = (one: Location, other: Location) =>
    (one.line - other.endLine || one.column - other.endColumn) < 0;
  return a.file === b.file && startsBeforeEnd(a, b) && startsBeforeEnd(b, a);
}

interface Candidate {
  at: Passage;
  words: string[];
}

/** Each sentence, alone and with those that follow it in its paragraph. */
function passagesOf(sentences: readonly Sentence[]): Candidate[] {
  return sentences.flatMap(({ source, start, block }, index) =>
    sentences
      .slice(index, index + MAX_SENTENCES)
      .filter((last) => last.block === block)
      .map(({ end }) => {
        const quote = source.text.slice(start, end);
        return { at: { ...source.locate(start, end), quote }, words: wordsOf(quote) };
      }),
  );
}

function wordsOf(text: string): string[] {
  const segments = [...segmenter.segment(foldText(text.replace(/[*_`'’]/g, ' ')))];
  return segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
}

function follow(words: readonly string[], candidates: readonly Candidate[]): Placed {
  const own = new Set(words);
  const [best, second] = candidates
    .filter((one) => one.words.filter((word) => own.has(word)).length * 2 >= words.length)
    .map(({ at, words: theirs }) => {
      const changes = diffArrays([...words], theirs);
      const losses = changes.filter(({ removed }) => removed);
      const kept = losses.reduce((left, { count }) => left - count, words.length);
      const isSmall =
        losses.length <= 1 + words.length / WORDS_FOR_ANOTHER_EDIT &&
        kept * 3 >= words.length * 2 &&
        // Words that were added, or a quote of half a sentence, leave the rest as it was.
        (losses.length === 0 ? kept * 3 : kept * 2) >= theirs.length;
      return { at, isSmall, likeness: (2 * kept) / (words.length + theirs.length) };
    })
    .sort((a, b) => Number(b.isSmall) - Number(a.isSmall) || b.likeness - a.likeness);
  const isSure = best?.isSmall && !(second?.isSmall && second.likeness === best.likeness);
  if (isSure) return { at: best.at };
  return best && best.likeness >= 0.5 ? { nearest: best.at } : {};
}
