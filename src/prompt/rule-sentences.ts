// The sentences of a prompt that can be rules, as far as its structure tells. Their meaning is for a model to read.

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
const EXAMPLE_TAG = /<((?:\w+[_-])?examples?(?:[_-]\w+)?)(?: [^<>\n]{0,200})?>.{0,20000}?<\/\1>/gis;
const COMMENT = /<!--.{0,20000}?-->/gs;
const TABLE_HEAD = /^[ \t]*\|.*\n[ \t]*\|[ \t:|-]+$/gm;
/** Tags, placeholders, data in braces and addresses say nothing by themselves. */
const MARKUP = /<\/?[a-z][^<>]*>|\{[{%#].*?[}%#]\}|\{[^{}]*\}|https?:\/\/\S+/g;

export function ruleSentences(files: readonly PromptFile[]): RuleSentence[] {
  const { sources, sentences } = parsePrompt(files);
  return sources.flatMap((source) => {
    const passedOver = [EXAMPLE_TAG, COMMENT, TABLE_HEAD].flatMap((pattern) =>
      Array.from(source.body.matchAll(pattern), ({ 0: { length }, index }) => ({
        start: index,
        end: index + length,
      })),
    );
    const secrets = secretsIn(source.text);
    return sentences.flatMap((sentence) => {
      if (sentence.source !== source || !canInstruct(sentence)) return [];
      const { start, end } = sentence;
      if (passedOver.some((span) => span.start <= start && start < span.end)) return [];
      const quote = quoteOf(source, sentence, secrets);
      return quote ? { ...locate(sentence), start, end, quote } : [];
    });
  });
}

function canInstruct({ block, plain }: Sentence): boolean {
  const words = tokens(plain.replace(MARKUP, ' ')).length;
  const isLabel = words <= (/:\s*$/.test(plain) ? MAX_LABEL_WORDS : 1);
  return block.kind !== 'heading' && !isLabel && !ONLY_A_ROLE.test(plain);
}

function quoteOf({ body }: PromptSource, { start, end }: Span, secrets: readonly Span[]): string {
  const inside = secrets.filter((secret) => secret.start < end && secret.end > start);
  const [longest = ''] = [start, ...inside.map((secret) => secret.end)]
    .map((from, index) => body.slice(from, inside[index]?.start ?? end))
    .sort((a, b) => b.length - a.length);
  return longest.replace(/\s+/g, ' ').trim();
}
