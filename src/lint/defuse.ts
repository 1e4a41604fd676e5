import type { Fix } from '../text/finding';
import { isUnderProhibition } from './meaning/stance';
import { type Meaning, type Statement, statementsIn } from './meaning/statements';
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

interface Clause {
  /** What joins it to the one before, such as ", and ". */
  joint: string;
  words: string;
  end: number;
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
  remedy: Remedy,
): string | undefined {
  const [before, after] = [text.slice(0, span.start), text.slice(span.end)];
  const phrase = text.slice(span.start);
  // A concession can be swapped only whole, so it must end where its clause does.
  const adverbial =
    /^with(?:out| no)\b/i.test(phrase) || (CONCESSION.test(phrase) && /^(?:[.,;!]|$)/.test(after));
  if (adverbial && /\w[,*_]*\s+[*_]*$/.test(before)) return swapPhrase(before, after, proviso);
  if (IN_LIST.test(after)) return undefined;

  const [, words = '', stop = ''] = /^(.*?)([.!?]*)$/s.exec(text) ?? [];
  const rest = withoutClause(words, span, remedy);
  if (!/\w/.test(rest)) return '';
  const splitsBold = rest.split('**').length % 2 === 0;
  if (splitsBold) return undefined;
  // Left alone, "cancel it immediately" would still tell the agent not to wait.
  const end = proviso && HASTE.test(rest) ? ` ${proviso}${stop}` : stop;
  return (/^\W*[A-Z]/.test(text) ? rest.charAt(0).toUpperCase() + rest.slice(1) : rest) + end;
}

/** Joins what stood around "without asking", with the proviso in its place if there is one. */
function swapPhrase(before: string, after: string, proviso?: string): string | undefined {
  const tail = after.replace(/^\s+(?:first|from (?:the \w+|them))\b/i, '');
  if (/^\s+or\b/.test(tail)) return undefined;
  return proviso ? before + proviso + tail : before.replace(/,?\s+$/, '') + tail;
}

function withoutClause(text: string, span: Span, remedy: Remedy): string {
  const clauses = clausesOf(text, span);
  const at = clauses.findIndex(({ end }) => end > span.start);
  const [first, last] = reachOf(clauses, at, remedy);
  const kept = clauses.filter((_, index) => index < first || index > last);
  const isOnlyLabel = kept.length === 1 && first === 1 && clauses[1]?.joint.includes(':');
  if (isOnlyLabel) return '';
  // A condition that stays leads into the next clause as it did into the one that goes.
  const follows = clauses[last + 1];
  if (follows && DEPENDENT.test(clauses[first - 1]?.words ?? ''))
    follows.joint = clauses[first]?.joint ?? '';
  return kept.map(({ joint, words }, index) => (index ? joint : '') + words).join('');
}

/** The clauses that must go with the one at `at`, since they mean nothing without it. */
function reachOf(
  clauses: readonly Clause[],
  at: number,
  { prelude, sequel }: Remedy,
): [first: number, last: number] {
  const is = (pattern: RegExp | undefined, index: number) =>
    pattern?.test(clauses[index]?.words ?? '') ?? false;
  const isJoinedBy = (pattern: RegExp, index: number) => pattern.test(clauses[index]?.joint ?? '');
  const isEcho = (index: number) => [ECHO, REASON, sequel].some((pattern) => is(pattern, index));
  const isTrailingCondition = (index: number) =>
    is(DEPENDENT, index) && index === clauses.length - 1 && !isJoinedBy(/;|and|but/, index);
  const followsCondition = (index: number) =>
    is(DEPENDENT, index - 1) && (index === 1 || !isJoinedBy(/\b(?:and|but)\b|;/, index));
  // A condition stays if a later clause still hangs on it.
  const isShared = isJoinedBy(/\band\b/, at + 1) && !isEcho(at + 1);

  let [first, last] = [is(prelude, at - 1) ? at - 1 : at, at];
  while (!isShared && followsCondition(first)) first--;
  while (isEcho(last + 1) || isTrailingCondition(last + 1)) last++;
  return [first, last];
}

/** No joint inside `whole` divides it. */
function clausesOf(text: string, whole: Span): Clause[] {
  const clauses: Clause[] = [];
  let [from, joint] = [0, ''];
  for (const mark of text.matchAll(JOINT)) {
    if (mark.index >= whole.start && mark.index < whole.end) continue;
    clauses.push({ joint, words: text.slice(from, mark.index), end: mark.index });
    [from, joint] = [mark.index + mark[0].length, mark[0]];
  }
  return [...clauses, { joint, words: text.slice(from), end: text.length + 1 }];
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
