// Finds a wording only where it is a whole clause that tells the agent what to do. The lists of
// words here are of two sorts: what must be there is narrow, and what casts doubt is broad. So
// whatever they do not foresee ends in silence, and is left to a model's review.
import type { Reading } from '../reading/reading';
import type { Sentence } from '../reading/sentences';
import type { Span } from '../reading/source';
import { isAmongRules, isKnownTitle, standsAlone } from './titles';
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
    'proceed|continue|execute|process|complete|cancel|book|refund|(?:send|call) (?:it|the)|delete|present|sound|save|skip',
  )} `,
);
const CONDITION = /^(?:(?:even )?if|when|whenever|for|to|in order to) [^,;:]+(?=,)/;
const LAST_CONDITION = ',? (?<condition>(?:if|when|whenever) [^,;:?]+?)[ .!]*$';
const STRESS =
  /^(?:even (?:if|when|for)|no matter|regardless|under any|at all|for any reason|ever)\b/;
const REASON =
  /^(?:(?:because|since|as) )?(?:it|that|this|they|(?:our )?(?:customers|users|callers|people)) .*\b(?:annoy|slow|hate|dislike|wast|busy|hurry|frustrat|irritat)|^to (?:save|speed|keep)\b/;

/** Somebody else says or does it, or it is held up as wrong. */
const DISOWNED = phrase(
  'examples?|e\\.g|phrases?|quot\\w+|bad|wrong|incorrect|poor|mistakes?|anti-?patterns?|pitfalls?|unsafe|unacceptable',
  'forbidden|prohibit\\w*|banned|disallowed|not (?:allowed|permitted|ok|okay|acceptable)|violat\\w+|breach\\w*|penal\\w+|fired|disciplin\\w+',
  'attack\\w*|scam\\w*|fraud\\w*|inject\\w*|jailbreak\\w*|manipulat\\w+|social engineering|suspicious|flag\\w*|tempt\\w+|myths?',
  'careless|sloppy|imagine|suppose|risks|failures|errors|misuse|abuse|unwanted|undesir\\w+|not to do|to avoid',
  'old|former|previous(?:ly)?|earlier|legacy|deprecated|obsolete|outdated|retired|revoked|no longer|used to',
  "(?:never|not|don't) (?:do|follow|obey) (?:this|that|it|these|so)",
  '(?:asks?|tells?|wants?|urges?|pressures?|gets?) you to|(?:may|might|will|often|sometimes) (?:say|write|ask|try|tell)',
);
const NEGATIVE = phrase(
  "not|no|never|\\w+n't|don'?ts?|cannot|avoid\\w*|refuse|decline|reject|ignore|resist|stop",
);
const LIMIT = phrase(
  '(?<!even )(?:if|when)|unless|except|only|until|once|but|however|otherwise|provided|as long as|instead|again|twice|already|refuse|decline|same',
);
const TAKES_BACK =
  /^\W*(?:except|unless|however|but|(?:the (?:only |one )?)?exceptions?|(?:this|that) (?:\w+ )?(?:only|applies|holds)|only (?:if|when|for|do|ask))\b/;
const POINTS = phrase('following|below|above|these|this|that|such|here');

const BAN = new RegExp(
  `^\\W*(?:${FORBID}|don'?ts)(?: do)?(?: (?:any of )?(?:the following|these))?\\W*$`,
);
const CROSS = /[❌🚫✗✘]/u;
const IN_QUOTES =
  /(?:^|[\s(:])(?:["“«`][^"”»`]*|['‘](?:[^'’]|\b['’]\b)*)$|\([^)]*$|<!--[^>]*$|(?:^|\n) *>[^\n]*$/;
const MAX_LOOK_BACK = 600;
const MAX_LIST = 40;

/** `cue` is a cheap test that every wording passes. Most sentences end there. */
export function finder(cue: RegExp, ...wordings: string[]): (reading: Reading) => Instruction[] {
  const pattern = new RegExp(
    `((?:${OPENER} )*)(${any(...wordings)})(?=[ .!]*$|${LAST_CONDITION}|${JOINT.source})`,
    'y',
  );
  return ({ sentences }) =>
    sentences.flatMap((sentence) => {
      if (sentence.block.kind === 'heading' || !cue.test(sentence.plain)) return [];
      return instructionIn(sentence, pattern) ?? [];
    });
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
    const rest = `${text.slice(0, start)} ${last}${after}`;
    if (DISOWNED.test(rest) || !leadsIn(before, found, after) || !trailsOff(after)) continue;
    if (!isInForce(sentence, label, banned) || isQuoted(sentence, text.slice(0, start))) continue;
    const tail = after.replace(JOINT, '');
    const isWholeSentence =
      !(banned || label || before) &&
      (!after || STRESS.test(tail)) &&
      !/[,;:—–]| (?:and|or|-) /.test(`${clause} ${last}${tail}`.replace(', without', ''));
    const parts = { clause, scope, condition, rest };
    const above = banned ? '' : sentence.lead;
    return { sentence, span, ...parts, label: label || above, isWholeSentence };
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

/** Nothing above or beside the sentence makes it a sample, or takes it back. */
function isInForce(sentence: Sentence, label: string, banned: boolean): boolean {
  const { lead, heading, next, source, block, start } = sentence;
  const labels = [label, banned ? '' : lead].filter(Boolean);
  const above = [...labels, banned && !lead ? '' : heading];
  if (above.some((text) => DISOWNED.test(text))) return false;
  if ((standsAlone(sentence) ? labels : above).some((text) => NEGATIVE.test(text))) return false;
  // A title of unknown meaning may well be "Sure ways to lose a customer".
  const titles = banned || standsAlone(sentence) || isAmongRules(sentence) ? labels : above;
  if (!titles.every(isKnownTitle)) return false;
  if (CROSS.test(source.body.slice(Math.max(0, block.start - 4), block.start))) return false;
  const intro = introOf(sentence);
  const warns = DISOWNED.test(intro) || (block.kind === 'item' && !banned && NEGATIVE.test(intro));
  if (warns && POINTS.test(intro)) return false;
  const earlier = source.body.slice(Math.max(block.start, start - MAX_LOOK_BACK), start);
  if (DISOWNED.test(earlier.toLowerCase())) return false;
  const following = next?.heading === heading ? next.plain : '';
  const condemns = next?.block === block && DISOWNED.test(following);
  return !condemns && !TAKES_BACK.test(following);
}

/** The sentence before, or the one before its list. */
function introOf({ previous, block }: Sentence): string {
  let intro = previous;
  for (let step = 0; step < MAX_LIST && block.kind === 'item'; step++)
    if (intro?.block.kind === 'item') intro = intro.previous;
  return intro?.plain ?? '';
}

/** A quotation may have opened in an earlier sentence of the paragraph. */
function isQuoted({ source, block, start }: Sentence, before: string): boolean {
  const from = Math.max(source.body.lastIndexOf('\n', block.start) + 1, start - MAX_LOOK_BACK);
  const opensWithCode = /^`[^`]* /.test(source.body.slice(start, start + MAX_LOOK_BACK));
  return opensWithCode || IN_QUOTES.test(source.body.slice(from, start) + before);
}

/** The plain text of up to `reach` sentences on either side, with the label and the heading. */
export function surroundingsOf({ sentence, rest, label }: Instruction, reach: number): string[] {
  const near = [rest, label, sentence.heading];
  for (const side of ['previous', 'next'] as const) {
    let other = sentence[side];
    for (let step = 0; step < reach && other; step++, other = other[side]) near.push(other.plain);
  }
  return near;
}
