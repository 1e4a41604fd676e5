// The sentences of a prompt that can be rules, as far as its structure tells. Their meaning is for a model to read.

import { memoize } from '../base/data/memoize';
import type { Location, Span } from '../base/text/finding';
import { tokens } from '../base/words/tokens';
import type { PromptFile, PromptSource } from './prompt';
import { secretsIn } from './secrets';
import { locate, parsePrompt, type Sentence } from './sentences';

export interface RuleSentence extends Location, Span {
  /** On one line. Of a sentence with a secret, it is the longest part without one. */
  quote: string;
}

/** A longer lead of a list may be the rule itself, as in "Cancel an order only if one of these holds:". */
const MAX_LABEL_WORDS = 6;
const ONLY_A_ROLE =
  /^\W*(?:you are|you're) (?!.*\b(?:not|never|only|must|always|required|allowed)\b)/;
const EXAMPLES = /^\W*examples?[\W\d]*$/;
/** An example in tags, markup below an example's label, a comment, and the head of a table. */
const PASSED_OVER = [
  /<((?:\w+[_-])?examples?(?:[_-]\w+)?)(?: [^<>\n]{0,200})?>.{0,20000}?<\/\1>/gis,
  /^[^\w\n]{0,40}examples?\b[^\n]{0,200}:\s{1,200}<(\w+)\b.{0,20000}?<\/\1>/gims,
  /<!--.{0,20000}?-->/gs,
  /^[ \t]*\|.*\n[ \t]*\|[ \t:|-]+$/gm,
];
/** Tags, placeholders, data in braces and addresses say nothing by themselves. */
const MARKUP = /<\/?[a-z][^<>]*>|\{[{%#].*?[}%#]\}|\{[^{}]*\}|https?:\/\/\S+/g;

/** All but headings, labels, markup and examples. */
export function instructingSentences(files: readonly PromptFile[]): Sentence[] {
  const { sources, sentences } = parsePrompt(files);
  return sources.flatMap((source) => {
    const passedOver = PASSED_OVER.flatMap((pattern) => [...source.body.matchAll(pattern)]);
    const isPassedOver = ({ start }: Span) =>
      passedOver.some(({ 0: { length }, index }) => index <= start && start < index + length);
    return sentences.filter((one) => one.source === source && instructs(one) && !isPassedOver(one));
  });
}

/** Those of them that do more than name the agent's role. */
export function ruleSentences(files: readonly PromptFile[]): RuleSentence[] {
  const secretsOf = memoize(({ text }: PromptSource) => secretsIn(text));
  return instructingSentences(files).flatMap((sentence) => {
    const { source, start, end, plain } = sentence;
    const quote = !ONLY_A_ROLE.test(plain) && quoteOf(source, sentence, secretsOf(source));
    return quote ? { ...locate(sentence), start, end, quote } : [];
  });
}

function instructs({ block, plain, heading, lead }: Sentence): boolean {
  // Only a tag says where its examples end, so a plain paragraph below a heading may instruct again.
  const isSample = block.kind === 'item' || plain.startsWith('"');
  if (block.kind === 'heading' || (isSample && [heading, lead].some((one) => EXAMPLES.test(one))))
    return false;
  const words = plain.replace(MARKUP, ' ');
  return /\p{L}/u.test(words) && !(/:\s*$/.test(words) && tokens(words).length <= MAX_LABEL_WORDS);
}

function quoteOf({ body }: PromptSource, { start, end }: Span, secrets: readonly Span[]): string {
  const inside = secrets.filter((secret) => secret.start < end && secret.end > start);
  const [longest = ''] = [start, ...inside.map((secret) => secret.end)]
    .map((from, index) => body.slice(from, inside[index]?.start ?? end))
    .sort((a, b) => b.length - a.length);
  return longest.replace(/\s+/g, ' ').trim();
}
