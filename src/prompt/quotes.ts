// Where the sentences that rules and tasks quote stand in today's prompt.

import { diffArrays } from 'diff';
import { lazily } from '../base/data/memoize';
import { type Location, overlaps } from '../base/text/finding';
import { foldText } from '../base/words/tokens';
import { findQuote } from './find-quote';
import { blank, type PromptFile, type PromptSource } from './prompt';
import { instructingSentences } from './rule-sentences';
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
/** Slow to make, and needed only once a quote has changed. */
const segmenter = lazily(() => new Intl.Segmenter(undefined, { granularity: 'word' }));

/** A quotation of the prompt. It does not follow an edit that drops a word which is `about` what it is for. */
interface Quote {
  text: string;
  about?: string;
}

/** Each quote follows small edits of its sentence, but never to one that another quote has word for word. */
export function placeQuotes(
  files: readonly PromptFile[],
  quotes: readonly Quote[],
): Map<string, Placed> {
  const { sources } = parsePrompt(files);
  const sentences = instructingSentences(files);
  // The same words may stand in an example too, so they are first looked for where they instruct.
  const texts = [
    ...sources.map((source) => withOnly(sentences, source)),
    ...sources.map((source) => ({ ...source, text: source.body })),
  ];
  const exact = new Map(
    quotes.map(({ text }) => {
      const found = findQuote(texts, text);
      return [text, found && { ...found.at, quote: text.trim() }];
    }),
  );
  const taken = [...exact.values()].flatMap((found) => found ?? []);
  let free: Candidate[] | undefined;
  const place = (text: string): Placed => {
    free ??= passagesOf(sentences).filter(({ at }) => !taken.some((one) => overlaps(one, at)));
    const about = quotes.flatMap((one) => (one.text === text ? wordsOf(one.about ?? '') : []));
    return follow(wordsOf(text), about, free);
  };
  return new Map([...exact].map(([text, at]) => [text, at ? { at } : place(text)]));
}

/** The file with all but these sentences blanked. */
function withOnly(sentences: readonly Sentence[], source: PromptSource) {
  let body = '';
  for (const { start, end } of sentences.filter((one) => one.source === source))
    body += blank(source.body.slice(body.length, start)) + source.body.slice(start, end);
  return { ...source, text: body };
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
  const segments = [...segmenter().segment(foldText(text.replace(/[*_`'’]/g, ' ')))];
  return segments.flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
}

function follow(
  words: readonly string[],
  about: readonly string[],
  candidates: readonly Candidate[],
): Placed {
  const subject = words.filter(
    (word) => word.length > 3 && about.includes(word) && /\p{L}/u.test(word),
  );
  const own = new Set(words);
  const [best, ...others] = candidates
    .filter((one) => one.words.filter((word) => own.has(word)).length * 2 >= words.length)
    .map(({ at, words: theirs }) => {
      const changes = diffArrays([...words], theirs);
      const losses = changes.filter(({ removed }) => removed);
      const kept = losses.reduce((left, { count }) => left - count, words.length);
      const isSmall =
        subject.every((word) => theirs.some((other) => other.startsWith(word))) &&
        losses.length <= 1 + words.length / WORDS_FOR_ANOTHER_EDIT &&
        kept * 3 >= words.length * 2 &&
        // Words that were added, or a quote of half a sentence, leave the rest as it was.
        (losses.length === 0 ? kept * 3 : kept * 2) >= theirs.length;
      return { at, isSmall, likeness: (2 * kept) / (words.length + theirs.length) };
    })
    .sort((a, b) => Number(b.isSmall) - Number(a.isSmall) || b.likeness - a.likeness);
  if (best?.isSmall && !others.some(({ at, isSmall }) => isSmall && !overlaps(at, best.at)))
    return { at: best.at };
  return best && best.likeness >= 0.5 ? { nearest: best.at } : {};
}
