// Finds a wording only where it is a whole clause that tells the agent what to do. What its own
// sentence leaves in doubt is left to a model's review. Other text counts only if it is plainly about
// that sentence, so that a command is read alike in every prompt.
import type { Span } from '../../base/text/finding';
import { isProse, type ParsedPrompt, type Sentence } from '../sentences';
import { AGENT, any, FORBID, phrase } from './words';

export interface Instruction {
  sentence: Sentence;
  span: Span;
  /** The plain text at `span`. */
  clause: string;
  /** The end of the clause that narrows it, such as "before a refund", or nothing. */
  scope: string;
  /** Such as "if the customer is in a hurry", or nothing. */
  condition: string;
  /** What stands before a colon, in the sentence or above its list. */
  label: string;
  /** The sentence without the clause. */
  rest: string;
  /** The sentence says nothing else, so no other rule goes if it is replaced. */
  isWholeSentence: boolean;
}

const JOINT =
  / ?(?:[;—–]|[:,] | --? ) ?(?:(?:and|but|so|then) )?| (?:and|but|so) | (?=(?:because|since|even|no matter|regardless|under any|at all|for any reason|ever|to (?:save|speed|keep))\b)/;
const JOINTS = new RegExp(JOINT, 'g');
const FULL_BREAK = /[;—–]| --? |\bso\b/;
const OPENER = any(
  'please|just|simply|always|also|immediately|automatically|go ahead and|feel free to',
  `${AGENT} (?:can|may|should|must|(?:are|is) (?:allowed|free) to)|it(?: is|'s) (?:fine|ok|okay) to`,
);
const IMPERATIVE = new RegExp(
  `^(?:${OPENER} )*${any(
    FORBID,
    'be|keep|stay|act|work|move|go|do|make|take|give|help|handle|resolve|answer|reply|respond|greet|trust|assume',
    'proceed|continue|execute|process|complete|cancel|book|refund|delete|present|sound|save|skip|tell|say|solve|get on',
    '(?:send|call|change|update|reset|unlock|issue|buy|pay|charge|place|close|transfer|submit|share|look up) (?:it|them|the|their|an?)',
  )} `,
);
const CONDITION = /^(?:(?:even )?if|when|whenever|for|to|in order to) [^,;:]+(?=,)/;
const LAST_CONDITION = ',? (?<condition>(?:if|when|whenever) [^,;:?]+?)[ .!]*$';
const STRESS =
  /^(?:even (?:if|when|for)|no matter|regardless|under any|at all|for any reason|ever)\b/;
const REASON =
  /^(?:(?:because|since|as) )?(?:it|that|this|they|(?:our )?(?:customers|users|callers|people)) .*\b(?:annoy|slow|hate|dislike|wast|busy|hurry|frustrat|irritat)|^to (?:save|speed|keep)\b/;

/** Holds up what it speaks of as a sample or as wrong. */
const DISOWNED = phrase(
  '(?<!for )examples?|phrases|bad|wrong|incorrect|mistakes?|anti-?patterns?|pitfalls?|unsafe|unacceptable|unwanted|undesir\\w+|careless|myths?',
  '(?:risks|errors?|failures|incidents|violations?)(?=\\W*$| to\\b)|failure modes|that fails?|dismissed|fired|we hate|tempted',
  'attack(?:er)?s?|scammers?|deprecated|obsolete|old (?:rules?|prompt|policy)',
);
/** What follows is somebody's words, or the end of a sentence about somebody. */
const REPORTS = /\b(?:says?|said|writes?|like|such as|(?:if|when) you|(?:asks?|tells?) you to)\W*$/;
const FORBIDS = phrase(
  "never|(?:do|must|should|may|are|is|what) not|don'?ts?|cannot|avoid|refuse|ignore",
  'forbidden|prohibited|banned|disallowed|restricted|not allowed|out of bounds|off limits|red lines',
);
export const OPENS_CASE = /^\W*(?:if|when(?! to)|for|after|once|during|outside)\b/;
const PROHIBITION = new RegExp(`^${FORBID} `);
const NEGATIVE = phrase(
  "not|no|never|\\w+n't|don'?ts?|cannot|avoid\\w*|refuse|decline|reject|ignore|resist|stop",
);
const LIMIT = phrase(
  '(?<!even )(?:if|when)|unless|except|only|until|once|but|however|otherwise|provided|as long as|instead|again|twice|already|refuse|decline|same',
);
const TAKES_BACK =
  /^\W*(?:except|unless|however|but|(?:the (?:only |one )?)?exceptions?|(?:this|that) (?:\w+ )?(?:only|applies|holds)|only (?:if|when|for|do|ask))\b/;
const POINTS_AHEAD = /^\W*(?:here|below)\b|\bthe following\b/;
const POINTS_BACK = /^\W*(?:this|that|these|those)(?: is|'s| are| was| would)\b/;

const BAN = new RegExp(
  `^\\W*(?:${FORBID}|don'?ts)(?: do)?(?: (?:any of )?(?:the following|these))?\\W*$`,
);
const CROSS = /[❌🚫✗✘]/u;
const IN_QUOTES =
  /(?:^|[\s(:])(?:["“«`][^"”»`]*|['‘](?:[^'’]|\b['’]\b)*)$|\([^)]*$|<!--[^>]*$|(?:^|\n) *>[^\n]*$/;
const MAX_LOOK_BACK = 600;
const MAX_STEPS = 40;

/** `cue` is a cheap test that every wording passes. Most sentences end there. */
export function finder(cue: RegExp, ...wordings: string[]) {
  const pattern = new RegExp(
    `((?:${OPENER} )*)(${any(...wordings)})(?=[ .!]*$|${LAST_CONDITION}|${JOINT.source})`,
    'y',
  );
  return ({ sentences }: ParsedPrompt): Instruction[] =>
    sentences
      .filter((sentence) => isProse(sentence) && cue.test(sentence.plain))
      .flatMap((sentence) => instructionIn(sentence, pattern) ?? []);
}

/** The sentence is an entry of a list under "Never:" or "## Do not". */
export function isBanned({ block, start, lead, heading }: Sentence): boolean {
  return block.kind === 'item' && start === block.start && BAN.test(lead || heading);
}

function instructionIn(sentence: Sentence, pattern: RegExp): Instruction | undefined {
  const banned = isBanned(sentence);
  const opening = /^(?:[ ⚠✅]|\uFE0F)*/u.exec(sentence.plain)?.[0].length ?? 0;
  const text = `${banned ? 'never ' : ''}${sentence.plain.slice(opening)}`;
  const shift = sentence.plain.length - text.length;
  const joints = banned ? [] : [...text.matchAll(JOINTS)];
  for (const { 0: joint, index } of [{ 0: '', index: 0 }, ...joints]) {
    pattern.lastIndex = index + joint.length;
    const match = pattern.exec(text);
    if (!match) continue;
    const [found, opener = '', clause = ''] = match;
    const [start, end] = [index + joint.length + opener.length, pattern.lastIndex];
    const { scope = '', condition: last = '' } = match.groups ?? {};
    const after = last ? '' : text.slice(end).replace(/[ .!]+$/, '');
    const colon = text.lastIndexOf(':', index + joint.length - 1);
    const label = text.slice(0, Math.max(colon, 0));
    const lead = text.slice(colon + 1, index + joint.length).trimStart();
    const first = CONDITION.exec(lead)?.[0] ?? '';
    const condition = `${first} ${last}`.trim();
    const before = lead.slice(first.length).replace(/^, (?:then )?/, '');
    const span = { start: Math.max(start + shift, opening), end: end + shift };
    const rest = `${text.slice(0, index + joint.length)} ${last}${after}`;
    if (DISOWNED.test(rest) || REPORTS.test(first)) continue;
    if (!leadsIn(before, found, after) || !trailsOff(after)) continue;
    if (isDisowned(sentence, label, clause) || isQuoted(sentence, text.slice(0, start))) continue;
    const tail = after.replace(JOINT, '');
    const isWholeSentence =
      !(banned || label || before) &&
      (!after || STRESS.test(tail)) &&
      !/[,;:—–]| (?:and|or|-) /.test(`${clause} ${last}${tail}`.replace(', without', ''));
    const above = label || (banned ? '' : sentence.lead);
    return { sentence, span, clause, scope, condition, rest, label: above, isWholeSentence };
  }
  return undefined;
}

/** What stands before the clause leaves it a command of its own. */
function leadsIn(before: string, clause: string, after: string): boolean {
  if (!before) return !/, or /.test(after);
  const last = before.split(FULL_BREAK).at(-1)?.trim();
  if (!last) return true;
  if (!IMPERATIVE.test(`${last} `) || /\b(?:who|that|which|to|they|if|when)\b/.test(last))
    return false;
  // "Never guess, skip verification or…" forbids all of its list.
  return !NEGATIVE.test(last) || /^(?:just|simply|never|do not|don't) /.test(clause);
}

/** What stands after the clause neither limits it nor makes it part of something else. */
function trailsOff(after: string): boolean {
  if (!after) return true;
  if (LIMIT.test(after) || after.endsWith('?')) return false;
  const next = `${after.replace(JOINT, '')} `;
  return [IMPERATIVE, STRESS, REASON].some((start) => start.test(next));
}

/** What introduces the sentence, or comes straight after it, says that it is not to be followed. */
function isDisowned(sentence: Sentence, label: string, clause: string): boolean {
  const { lead, heading, next, source, block } = sentence;
  const above = [label, lead, heading, introOf(sentence)];
  if (above.some((text) => DISOWNED.test(text)) || REPORTS.test(label || lead)) return true;
  // "Never transfer" under "Forbidden" still means what it says.
  const bans = (text: string) => FORBIDS.test(text) && !OPENS_CASE.test(text);
  if (!PROHIBITION.test(clause) && above.some(bans)) return true;
  if (CROSS.test(source.body.slice(Math.max(0, block.start - 4), block.start))) return true;
  const following = next?.heading === heading ? next.plain : '';
  return TAKES_BACK.test(following) || (POINTS_BACK.test(following) && DISOWNED.test(following));
}

/** A sentence such as "The following are wrong." that opens its paragraph or stands before its list. */
function introOf({ previous, block }: Sentence): string {
  let intro = previous;
  for (let step = 0; intro && step < MAX_STEPS; step++, intro = intro.previous) {
    const isPeer = block.kind === 'item' ? intro.block.kind === 'item' : intro.block === block;
    if (POINTS_AHEAD.test(intro.plain) && (isPeer || block.kind === 'item')) return intro.plain;
    if (!isPeer) break;
  }
  return '';
}

/** A quotation may have opened in an earlier sentence of the paragraph. */
function isQuoted({ source, block, start }: Sentence, before: string): boolean {
  const from = Math.max(source.body.lastIndexOf('\n', block.start) + 1, start - MAX_LOOK_BACK);
  const opensWithCode = /^`[^`]* /.test(source.body.slice(start, start + MAX_LOOK_BACK));
  return opensWithCode || IN_QUOTES.test(source.body.slice(from, start) + before);
}
