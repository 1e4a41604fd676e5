import { memoize } from '../base/data/memoize';
import { type Location, overlaps, type Span } from '../base/text/finding';
import { type Block, blocksOf } from './blocks';
import { type PromptFile, type PromptSource, sourceOf } from './prompt';

export interface Sentence extends Span {
  source: PromptSource;
  block: Block;
  /** In lower case, without emphasis marks, with single spaces. Patterns read this. */
  plain: string;
  /** The line that introduces its list, such as "never:", in plain form. */
  lead: string;
  heading: string;
  /** Code, sample dialogue or a counter-example, which instructs nobody. */
  example: boolean;
  previous?: Sentence;
  next?: Sentence;
}

/** A prompt, taken apart once for all rules. */
export interface ParsedPrompt {
  sources: readonly PromptSource[];
  /** Those that can instruct: no code and no sample dialogue. */
  sentences: readonly Sentence[];
}

/** Longer sentences are cut, which keeps the cost of every pattern linear in the prompt's size. */
const MAX_LENGTH = 600;
const STOP = /[.!?](?<!\b(?:e\.g|i\.e|vs|mrs?|ms|dr)\.)["'”’)*_]{0,3}(?=\s)|[。！？][”」』）]?/gi;
const RUNS_ON = /^["'”’)]\s+[a-z—–-]/;
const COUNTER_EXAMPLE =
  /^\W*(?:(?:bad|wrong|incorrect|poor|negative)(?: (?:examples?|responses?|behaviou?rs?))?|anti-?patterns?|common mistakes|(?:example|sample) (?:dialog(?:ue)?|conversation|transcript|call)s?)\W*(?::|$)/;
const MARKUP = /[\s*`]|(?<![a-z\d])_|_(?![a-z\d])/i;
const MARKUP_RUN = new RegExp(`(?:${MARKUP.source}){2,}|(?! )(?:${MARKUP.source})`, 'gi');

export const parsePrompt = memoize((files: readonly PromptFile[]): ParsedPrompt => {
  const sources = files.map(sourceOf);
  return { sources, sentences: sources.flatMap(sentencesOf).filter(({ example }) => !example) };
});

export function sentencesOf(source: PromptSource): Sentence[] {
  const sentences: Sentence[] = [];
  let heading = '';
  let leads: { plain: string; block: Block }[] = [];
  let before: Block | undefined;
  for (const block of blocksOf(source.body)) {
    leads = leads.filter((lead) => governs(lead.block, block, before)).slice(-8);
    if (block.kind === 'heading') heading = '';
    const lead = leads.at(-1)?.plain ?? '';
    const sample = block.kind === 'example' || [lead, heading].some((x) => COUNTER_EXAMPLE.test(x));
    let plain = '';
    for (const { start, end } of split(source.body, block)) {
      plain = plainOf(source.body.slice(start, end));
      const example = sample || COUNTER_EXAMPLE.test(plain);
      const previous = sentences.at(-1);
      const sentence = { source, block, start, end, plain, lead, heading, example, previous };
      if (previous) previous.next = sentence;
      sentences.push(sentence);
    }
    plain = plain.trim();
    if (block.kind === 'heading') heading = plain;
    else if (plain.endsWith(':')) leads.push({ plain, block });
    before = block;
  }
  return sentences;
}

function plainOf(written: string): string {
  return written
    .replace(MARKUP_RUN, ' ')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll('İ', 'i')
    .toLowerCase();
}

function governs(lead: Block, block: Block, before: Block | undefined): boolean {
  if (block.kind === 'heading') return false;
  if (block.depth > lead.depth) return true;
  if (lead.kind === 'item') return false;
  return block.kind === 'item' || before === lead || (!block.apart && before?.kind !== 'item');
}

function split(body: string, block: Block): Span[] {
  const text = body.slice(block.start, block.end);
  const stops = Array.from(text.matchAll(STOP), (stop) => stop.index + stop[0].length).filter(
    (stop) => !RUNS_ON.test(text.slice(stop - 1, stop + 3)),
  );
  const spans: Span[] = [];
  let from = 0;
  for (const stop of [...stops, text.length]) {
    while (from < stop) {
      const piece = text.slice(from, Math.min(stop, from + MAX_LENGTH));
      const length = from + piece.length < stop ? breakIn(piece) : piece.length;
      const words = piece.slice(0, length).trimStart();
      const start = block.start + from + length - words.length;
      if (words) spans.push({ start, end: start + words.trimEnd().length });
      from += length;
    }
  }
  return spans;
}

function breakIn(piece: string): number {
  const breaks = ['; ', ', ', ' '].map((mark) => piece.lastIndexOf(mark) + 1);
  return breaks.find((at) => at > MAX_LENGTH / 2) ?? piece.length;
}

/** Where a part of `plain` stands in the file. */
export function spanOf(sentence: Sentence, part: Span): Span {
  const written = sentence.source.body.slice(sentence.start, sentence.end);
  const runs = [...written.matchAll(MARKUP_RUN)];
  const offsetOf = (index: number) =>
    sentence.start +
    runs.reduce((at, run) => (run.index < at ? at + run[0].length - 1 : at), index);
  return { start: offsetOf(part.start), end: offsetOf(part.end - 1) + 1 };
}

export const isProse = ({ block }: Sentence) => block.kind !== 'heading';

export function locate(sentence: Sentence, part?: Span): Location {
  const { start, end } = part ? spanOf(sentence, part) : sentence;
  return sentence.source.locate(start, end);
}

export function textOf({ source, start, end }: Sentence): string {
  return source.text.slice(start, end);
}

/** The opening sentence, which says what the agent is for. */
export const roleOf = ({ sentences }: ParsedPrompt) => sentences.find(isProse)?.plain ?? '';

/** The sentences, examples too, that a place in a file touches. */
export function sentencesAt(files: readonly PromptFile[], at: Location): Sentence[] {
  return parsePrompt(files)
    .sources.filter(({ file }) => file === at.file)
    .flatMap(sentencesOf)
    .filter((sentence) => overlaps(locate(sentence), at));
}
