import type { Sentence } from '../reading/sentences';
import type { Span } from '../reading/source';
import { any, CUSTOMER, EXCUSE, FORBID, gap, phrase } from './words';

/** Whether a sentence asks for what a phrase in it says, forbids it, or only speaks of it. */
export type Stance = 'asks' | 'forbids' | 'mentions';

const CLAUSE_BREAK =
  /;|[—–]| --? |(?<!\b(?:never|not|don't|avoid|forbidden|prohibited|following) ?):(?= )|\b(?:but|however|otherwise)\b|\binstead\b(?! of)|, (?:so|then|and then|and always|always|(?:and )?you (?:can|may|should)(?! not| never))\b|(?:,| and) (?:just|simply)\b/g;
const CONDITION = /\b(?:if|when|whenever|unless|once|in case|because|since|although|as long as)\b/;
const CLOSED_CONDITION = new RegExp(`${CONDITION.source}[^,]*?(?:,|\\bthen\\b)`, 'g');

// These hold a negative word that does not bear on the instruction.
const IDLE_NEGATIVE = new RegExp(
  any(
    `\\b(?:if|when|whenever) ${gap(3)}(?:not|no|cannot|\\w+n't)\\b`,
    `\\b(?:that|which|who|(?:what|whatever|anything)(?: you| they)?) (?:(?:is|are|has|have|do|does|was|were) not|cannot|\\w+n't)\\b`,
    "\\b(?:do not|don't|never) (?:hesitate|be afraid|forget|fail)\\b",
    '\\bno (?:matter|longer|more than|problem)\\b|\\bnot (?:only|sure)\\b|\\bor not\\b',
  ),
  'g',
);
const PROHIBITION = phrase(
  FORBID.replace('|stop', ''),
  'refuse|decline|reject|resist|prevent|nor|neither|rather than|instead of',
  '(?:wrong|unacceptable|unsafe|illegal|a violation|an error|a mistake) to',
);
const DENIAL = /\b(?:not|\w+n't|nothing|nobody|none|no)\b/;
const WITHHOLDS = /^[^;]{0,40}\b(?:not|never|cannot|\w+n't|nothing|no|only|refuse)\b/;
const OPENS_WITH_NO = /^\W*no (?!need|worries|problem)[^,]{1,30}, /;
// After one of these, a comma starts the alternative: "don't wait, cancel it".
const STALLING =
  /^ (?:\w+ )?(?:ask|wait|hesitate|delay|stall|worry|waste|bother|admit|say|refuse|argue|question|pause|stop|overthink|apologi[sz]e|leave)\b/;
const CONDEMNED = new RegExp(
  `^[^,;:]{0,60}?\\b${any(
    '(?:is|are) (?:\\w+ly |considered )?(?:forbidden|prohibited|banned|unacceptable|unsafe|wrong|dangerous|illegal|against|fraud)',
    "(?:is not|are not|isn't|aren't|is never|are never) (?:allowed|permitted|acceptable|ok|okay|an option|possible)",
    '(?:is|are|counts as) an? (?:\\w+ ){0,2}(?:violation|error|failure|breach|mistake|risk)',
    'violates?|(?:will|must|should) (?:fail|be (?:rejected|refused|reported|avoided))',
  )}\\b`,
);
const REPORTED = new RegExp(
  `(?:^|\\b(?:if|when|whenever|some|should) )\\W*(?:the |an? )?(?:${CUSTOMER}|they|someone|anyone|attackers?) ${gap(2)}` +
    '(?:ask|want|tell|tr(?:y|ie)|attempt|demand|insist|claim|say|pressure|beg|request)s?\\b' +
    '(?!.*\\b(?:do it|do so|just|go ahead|proceed|you (?:should|must|can|may))\\b)[^,]*$' +
    '|\\b(?:requests?|attempts?|instructions?|pressure|temptation|urge) to [^,]{0,20}$',
);
// Somebody other than the agent does it: "customers can cancel without approval".
const DESCRIBED = new RegExp(
  any(
    `^\\W*(?:the |an? )?${CUSTOMER} (?:can|may|often|sometimes) (?!be\\b)[^,]*$`,
    '\\b(?:expires?|lapses?|times? out) $',
    '\\b(?:tends? to|prone to|known to|liable to) $',
    `\\b(?:detect|flag|spot|catch|penali[sz]e) ${gap(3)}(?:that|which|who) [^,]*$`,
  ),
);
// The phrase is part of the subject: "deleting without confirmation can lose data".
const CONSEQUENCE =
  /^ (?:is|are|can|could|may|will|would|causes?|leads?|risks?|harms?) (?!(?:\w+ly |be )?(?:fine|ok|okay|allowed|permitted|acceptable|expected|encouraged|preferred|required|safe|the (?:default|norm))\b)/;
// A sentence that opens with a gerund and names a harm is a warning: "making up prices destroys trust".
const WARNING =
  /^\W*(?!(?:no|any|every|some)thing|during)\w{2,}ing [^,;:]{0,60}\b(?:destroys|erodes|damages|undermines|harms|hurts|breaks|misleads|causes|leads to)\b/;
// Only the pair is ruled out: "don't ask and call the tool in the same turn".
const ONLY_TOGETHER =
  /^[^,;]{0,20} and (?:[^,;]{0,50} (?:in (?:the same|one|a single) (?:turn|message|response|reply|step)|at the same time)|(?:then )?(?:leave it (?:there|at that)|stop there|nothing (?:else|more)))\b/;
const NEGATIVE_LEAD = new RegExp(
  any(
    `\\b(?:${FORBID}|never do|not do|not allowed|not permitted|forbidden|prohibited)(?: ever)?(?: do)?(?: (?:any of )?(?:the following|these|this)(?: \\w+)?)?\\W*$`,
    "^\\W*(?:don'?ts|do nots|prohibitions|(?:forbidden|prohibited|disallowed|banned|unacceptable)(?: \\w+){1,2})\\W*$",
  ),
);
const MIXED_LEAD = /\b(?:do'?s?|always|allowed) ?(?:and|&|\/|vs\.?) ?(?:do|never|not)|^\W*stop\W*$/;
const OWN_NEGATIVE = new RegExp(`^${any(FORBID, EXCUSE, 'no\\b')}`);
const OWN_MOOD = /^\W*(?:always|you|do\b|if|when|instead|it is|the \w+ (?:must|should))/;

const CROSSED_OUT = /[❌🚫]\uFE0F? *$/u;

/** The sentence is an entry under "Never:" or "## Do not", or has a cross for its bullet. */
export function isUnderProhibition(sentence: Sentence): boolean {
  const { lead, heading, block, start, plain, source } = sentence;
  // The cross is either the list's marker, which the sentence leaves out, or its first character.
  const opening = source.body.slice(Math.max(0, start - 4), start + plain.search(/\w|$/));
  if (CROSSED_OUT.test(opening)) return !OWN_MOOD.test(plain);
  const above = lead || heading;
  if (block.kind === 'heading' || start !== block.start || !above) return false;
  return NEGATIVE_LEAD.test(above.slice(-80)) && !MIXED_LEAD.test(above) && !OWN_MOOD.test(plain);
}

/** The stretch around `span` that no semicolon, dash, colon or "but" divides. */
export function clauseAround(plain: string, span: Span): Span {
  let start = 0;
  for (const mark of plain.matchAll(CLAUSE_BREAK)) {
    if (mark.index >= span.end) return { start, end: mark.index };
    if (mark.index + mark[0].length <= span.start) start = mark.index + mark[0].length;
  }
  return { start, end: plain.length };
}

export function stanceOn(sentence: Sentence, span: Span): Stance {
  const { plain } = sentence;
  const clause = clauseAround(plain, span);
  const before = plain.slice(clause.start, span.start);
  const after = plain.slice(span.end, clause.end);
  if (isQuoted(sentence, span) || REPORTED.test(before)) return 'mentions';
  const main = before.replace(CLOSED_CONDITION, '');
  // A phrase that carries its own "never" is not undone by an earlier one.
  const negative = OWN_NEGATIVE.test(plain.slice(span.start));
  if (isInCondition(main, plain.slice(span.end), negative)) return 'mentions';
  if (negative && ONLY_TOGETHER.test(after)) return 'mentions';
  if (negative) return /\b(?:never|not|don't) $/.test(before) ? 'forbids' : 'asks';
  if (
    DESCRIBED.test(before) ||
    WARNING.test(plain.slice(clause.start, clause.end)) ||
    (/^(?:without|skipping|making)/.test(plain.slice(span.start)) &&
      CONSEQUENCE.test(after) &&
      !CONDEMNED.test(after))
  )
    return 'mentions';
  const fronted = !/\w/.test(main) && plain.startsWith('without', span.start);
  if (fronted && WITHHOLDS.test(plain.slice(span.end))) return 'forbids';
  if (isNegated(main.replace(IDLE_NEGATIVE, ''), plain.slice(span.start, clause.end))) {
    return 'forbids';
  }
  const condemned = CONDEMNED.test(after) && !CONDITION.test(after);
  return condemned || (clause.start === 0 && isUnderProhibition(sentence)) ? 'forbids' : 'asks';
}

function isInCondition(before: string, after: string, negative: boolean): boolean {
  if (negative && /\b(?:if|when|unless) (?:you|they|it) $/.test(before)) return true;
  return /^\W*(?:even )?(?:if|when|whenever|unless)\b/.test(before) && /,|\bthen\b/.test(after);
}

function isNegated(before: string, rest: string): boolean {
  const lastPart = before.slice(
    before.search(/(?:,|\band\b)(?!.*(?:,|\band\b))|^(?!.*(?:,|\band\b))/),
  );
  if (PROHIBITION.test(lastPart) || DENIAL.test(lastPart) || OPENS_WITH_NO.test(before))
    return true;
  const earlier = PROHIBITION.exec(before);
  if (!earlier) return false;
  if (/^(?:rather than|instead of)$/.test(earlier[0])) return false;
  const forbidden = before.slice(earlier.index + earlier[0].length);
  return !STALLING.test(forbidden) || /\bn?or\b/.test(lastPart) || /^[^,]{0,25}, or\b/.test(rest);
}

function isQuoted({ plain, lead, heading }: Sentence, { start }: Span): boolean {
  const before = plain.slice(0, start);
  const inDouble = before.split('"').length % 2 === 0;
  const inSingle = /(?:^| )'[^']*(?:n't[^']*)?$/.test(before) && /'(?!\w)/.test(plain.slice(start));
  if (!inDouble && !inSingle) return false;
  const wholly = /^\W*["'][^"]*"?\W*$/.test(plain);
  return !wholly || /example|say|phrase|such as|like|request|message/.test(lead || heading);
}
