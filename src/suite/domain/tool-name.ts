import { inWords } from '../../base/text/wording';
import { ALSO_NOUNS, ANSWERS, kindOfVerb } from './effects/vocabulary';

/** A tool's name, taken apart. `crm_cancelOrder` and `orders_cancel` both have the verb "cancel". */
export interface ToolName {
  words: string[];
  verb: string | undefined;
  /** What the verb acts on. */
  object: string;
}

const SPLIT_VERB = /\b(look|check) (up|out)\b(?! (?:date|time))/;
const FILLER = /^(?:tool|api|mcp|fn|func|function|v\d+)$/;

export function nameInWords(name: string): string {
  return inWords(name.replace(/([A-Z]+)([A-Z][a-z]{2})/g, '$1 $2'))
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function readName(name: string): ToolName {
  const words = nameInWords(name.split('__').findLast(Boolean) ?? name)
    .replace(SPLIT_VERB, '$1$2')
    .split(' ')
    .filter((word) => !FILLER.test(word));
  const verbs = words.filter(kindOfVerb);
  const isAnswer = ANSWERS.has(words.at(-1) ?? '');
  const nounLike = isAnswer ? undefined : verbs[0];
  const verb = verbs.find((word) => !ALSO_NOUNS.has(word)) ?? nounLike;
  const at = verb ? words.indexOf(verb) : -1;
  const object =
    at === words.length - 1 ? words.slice(0, at).slice(-1).map(singular) : words.slice(at + 1);
  return { words, verb, object: object.join(' ') };
}

/** `orders_cancel` cancels one order. */
function singular(word: string): string {
  return word.replace(/(?<=[^su])s$/, '');
}
