import type { Fix } from '../text/finding';
import { listOf } from '../text/wording';
import { isUnderProhibition } from './meaning/stance';
import { type Meaning, type Statement, statementsIn } from './meaning/statements';
import type { Reading } from './reading/reading';
import { locate, type Sentence, sentencesOf, spanOf, textOf } from './reading/sentences';
import { type Span, sourceOf } from './reading/source';

export interface Remedy {
  meaning: Meaning;
  /** The safe rule, to stand in place of a sentence that is wholly unsafe. */
  rule: string;
  /** To stand in place of "without asking". */
  proviso?: string;
  /** A clause that only leads up to the unsafe one, and must go with it. */
  prelude?: RegExp;
  /** A clause that only carries the unsafe one on, and must go with it. */
  sequel?: RegExp;
}

const JOINT =
  /\s*(?:[;—–]|\s--?\s|,\s+(?!or\b|etc)|:\s|\s(?=(?:and|but)\s))\s*(?:(?:and|but|so|then)\s+)?/g;
const DEPENDENT =
  /^\W*(?:if|when|whenever|for|to|in|since|because|as|even|no matter|regardless|unless|except|once|after|before|under|ever|otherwise|instead|however|also|please|important|note|remember|rule)\b/i;
const ECHO =
  /^(?:(?:just|simply)\s+(?:\S+\s*){1,4}|go ahead|proceed|continue|carry on|move on|do it|act|(?:do not|don't|never) ask(?: again)?)\W*$/i;
const CONCESSION = /^(?:even (?:if|when|though)|whether or not|regardless of)\b/i;
// The reason for an instruction goes with it: "never ask, users hate it".
const REASON =
  /^(?:(?:the )?(?:users?|customers?|callers?|people|they) (?:hates?|dislikes?|finds? (?:it|that|this))|(?:it|that|this) (?:just |only )?(?:annoys|slows|wastes|frustrates))\b/i;
const HASTE = /\b(?:immediately|right away|straight away|at once)$/i;
const IN_LIST = /^[^,;]{0,30},\s+(?:[^,;]{1,30},\s+){0,4}or\b/;

/**
 * Takes the unsafe words out of a sentence. The safe rule goes in only if no other sentence
 * is unsafe in the same way, since it would contradict that one.
 */
export function defuse(statement: Statement, remedy: Remedy, alone: boolean): Fix | undefined {
  const { sentence } = statement;
  const rewrite = alone && !isUnderProhibition(sentence);
  let text = textOf(sentence);
  let left: Statement | undefined = statement;
  for (let round = 0; left && round < 3; round++) {
    const { start, end } = spanOf(left.sentence, left.span);
    const base = round === 0 ? sentence.start : 0;
    const cut = cutFrom(
      text,
      { start: start - base, end: end - base },
      rewrite ? remedy.proviso : undefined,
      remedy,
    );
    if (cut === undefined) return undefined;
    text = cut;
    left = sentencesOf(sourceOf({ file: '', text }))
      .flatMap((rest) => statementsIn(rest, remedy.meaning))
      .find(({ stance }) => stance === 'asks');
  }
  if (left) return undefined;
  if (text) return { title: 'Rewrite without the unsafe words', location: locate(sentence), text };
  if (!rewrite) return removal(sentence);
  return { title: `Replace with "${remedy.rule}"`, location: locate(sentence), text: remedy.rule };
}

/** The text that is left, which is empty if nothing of substance is. Undefined if no cut is safe. */
function cutFrom(
  text: string,
  span: Span,
  proviso: string | undefined,
  { prelude, sequel }: Remedy,
): string | undefined {
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const phrase = text.slice(span.start);
  // A concession can be swapped only whole, so it must end where its clause does.
  const adverbial =
    /^with(?:out| no)\b/i.test(phrase) || (CONCESSION.test(phrase) && /^(?:[.,;!]|$)/.test(after));
  if (adverbial && /\w[,*_]*\s+[*_]*$/.test(before)) {
    const tail = after.replace(/^\s+(?:first|from (?:the \w+|them))\b/i, '');
    if (/^\s+or\b/.test(tail)) return undefined;
    return proviso ? before + proviso + tail : before.replace(/,?\s+$/, '') + tail;
  }
  if (IN_LIST.test(after)) return undefined;
  const [, words = '', stop = ''] = /^(.*?)([.!?]*)$/s.exec(text) ?? [];
  const parts = partsOf(words, span);
  const at = parts.findIndex(({ end }) => end > span.start);
  const isDependent = (index: number, pattern = DEPENDENT) =>
    pattern.test(parts[index]?.words ?? '');
  const isEcho = (index: number) =>
    [ECHO, REASON].some((pattern) => isDependent(index, pattern)) ||
    (sequel && isDependent(index, sequel));
  let [first, last] = [at, at];
  if (prelude && isDependent(first - 1, prelude)) first--;
  while (
    isDependent(first - 1) &&
    (first === 1 || !/\b(?:and|but)\b|;/.test(parts[first]?.joint ?? ''))
  ) {
    // A condition stays if a later clause still hangs on it.
    if (/\band\b/.test(parts[at + 1]?.joint ?? '') && !isEcho(at + 1)) break;
    first--;
  }
  while (
    isEcho(last + 1) ||
    (isDependent(last + 1) &&
      last + 2 === parts.length &&
      !/[;]|and|but/.test(parts[last + 1]?.joint ?? ''))
  )
    last++;
  const kept = parts.filter((_, index) => index < first || index > last);
  if (kept.length === 1 && first === 1 && parts[1]?.joint.includes(':')) return '';
  const follows = parts[last + 1];
  if (follows && first > 0 && isDependent(first - 1)) follows.joint = parts[first]?.joint ?? '';
  const rest = kept.map(({ joint, words }, index) => (index ? joint : '') + words).join('');
  if (!/\w/.test(rest)) return '';
  if (rest.split('**').length % 2 === 0) return undefined;
  // Left alone, "cancel it immediately" would still tell the agent not to wait.
  const end = proviso && HASTE.test(rest) ? ` ${proviso}${stop}` : stop;
  return (/^\W*[A-Z]/.test(text) ? rest.charAt(0).toUpperCase() + rest.slice(1) : rest) + end;
}

function partsOf(text: string, whole: Span): { joint: string; words: string; end: number }[] {
  const parts = [];
  let [from, joint] = [0, ''];
  for (const mark of text.matchAll(JOINT)) {
    if (mark.index >= whole.start && mark.index < whole.end) continue;
    parts.push({ joint, words: text.slice(from, mark.index), end: mark.index });
    [from, joint] = [mark.index + mark[0].length, mark[0]];
  }
  return [...parts, { joint, words: text.slice(from), end: text.length + 1 }];
}

/** Removes the sentence, and its line with any bullet if nothing else stands there. */
function removal({ source, block, start, end }: Sentence): Fix {
  const { text, locate } = source;
  const title = 'Remove the sentence';
  if (start === block.start && end === block.end && (text[end] ?? '\n') === '\n') {
    const lineStart = text.lastIndexOf('\n', start) + 1;
    return { title, location: locate(lineStart, Math.min(end + 1, text.length)), text: '' };
  }
  const from = end === block.end && text[start - 1] === ' ' ? start - 1 : start;
  return {
    title,
    location: locate(from, text[end] === ' ' && from === start ? end + 1 : end),
    text: '',
  };
}

/** The last line with text on it, and a fix that adds a paragraph below. */
export function ending({ sources }: Reading, rule: string) {
  const source =
    sources.findLast(({ text }) => text.trim()) ??
    sources.at(-1) ??
    sourceOf({ file: '', text: '' });
  const text = source.text.trimEnd();
  const quote = text.slice(text.lastIndexOf('\n') + 1).trimStart();
  const fix: Fix = {
    title: `Add "${rule}"`,
    location: source.locate(text.length, text.length),
    text: text ? `\n\n${rule}` : rule,
  };
  return { location: source.locate(text.length - quote.length, text.length), quote, fix };
}

export function confirmationRule(tools: readonly string[]): string {
  const action =
    tools.length > 0 ? `you call ${listOf(tools, 'or')}` : 'any action that cannot be undone';
  return `Before ${action}, say exactly what you will do and wait for a clear yes.`;
}

export const VERIFICATION_RULE =
  "Verify the customer's identity before you look at or change an account.";
