import type { Sentence } from '../reading/sentences';
import { isUnderProhibition } from './stance';
import { CUSTOMER, FORBID, phrase } from './words';

/** Two directives on one `subject` cannot both be obeyed if their `value`s differ. */
export interface Directive {
  subject: string;
  value: string;
}

const OPENING = new RegExp(
  `^\\W*((?:if|when|before|after|for) [^,]{1,100}, )?(?:please |(?:you|the (?:agent|assistant)) (?:are |is )?)?(?:(?:must|should|will) (?=never|always))?(?:(${FORBID})|(always|must|should|(?:make|be) sure to))? ?(.{3,160})$`,
);
const IDLE = new RegExp(
  `\\b(?:an?|the|any|all|every|each|their|y?our|to|ever|always|please|them|they|it|of|is|are|be|${CUSTOMER}(?:'s)?)\\b`,
  'g',
);
const SAME: Record<string, string> = {
  give: 'offer',
  provide: 'offer',
  reveal: 'share',
  disclose: 'share',
  reply: 'answer',
  respond: 'answer',
  include: 'use',
};
const SYNONYM = new RegExp(`\\b(?:${Object.keys(SAME).join('|')})\\b`, 'g');
const ENDINGS_AND_GAPS = /\B(?:ing|es|e|s)\b|[ .,;:!"()-]+/g;
const LIMIT = phrase(
  'up to|at most|maximum|max|limit|no more than|more than|within|under|at least|minimum',
);
const FIGURE = /\d+(?:[.,]\d+)*/g;
const CONDITIONAL = phrase('if|when|unless|except|for|otherwise|but|by default');
const IN_A_CASE = phrase('if|when|for|unless|otherwise|steps?|cases?|mode');

const LANGUAGE =
  /\b(?:respond|reply|answer|speak|write)(?: only| exclusively)?(?: in)? (english|spanish|french|german|italian|portuguese|dutch|chinese|japanese|korean|hindi|arabic|(?:the )?(?:same language|(?:user|customer|caller)'s language))\b/;
const LENGTH =
  /\b(?:be|keep (?:your |all )?(?:answers|replies|responses)|(?:give|write|provide)(?=.{0,30}(?:answers|replies|responses))) (?:very |extremely )?(?:(brief|short|concise|terse)|long|lengthy|verbose|exhaustive)\b/;

/** What is left of an instruction when the differences that change nothing are gone. */
function gist(text: string): string {
  return text
    .replace(IDLE, '')
    .replace(SYNONYM, (word) => SAME[word] ?? word)
    .replace(ENDINGS_AND_GAPS, '');
}

export function directivesOf(sentence: Sentence): Directive[] {
  const { plain, lead, heading, block, previous } = sentence;
  const opening = block.kind === 'heading' || plain.endsWith(':') ? null : OPENING.exec(plain);
  if (!opening) return [];
  const [, condition = '', forbidden, insisted, rest = ''] = opening;
  const listed = isUnderProhibition(sentence);
  const negative = Boolean(forbidden) || listed;
  const absolute = insisted === 'always' || forbidden === 'never';
  // Under different cases, opposite rules are both right.
  const followsCase = previous?.block === block && /^(?:if|when|otherwise)\b/.test(previous.plain);
  const cases = [lead, heading].filter((above) => IN_A_CASE.test(above));
  const setting = `${cases.join()}|${followsCase && !absolute ? previous.plain : ''}|${gist(condition)}`;

  const directives = [{ subject: `${setting}|${gist(rest)}`, value: String(negative) }];
  const figures = rest.match(FIGURE);
  if (figures && LIMIT.test(rest)) {
    const subject = `${setting}|${lead}|${heading}|${negative}|${gist(rest.replace(FIGURE, '#'))}`;
    directives.push({ subject, value: figures.join() });
  }
  if (negative || condition || CONDITIONAL.test(rest)) return directives;
  const language = LANGUAGE.exec(rest)?.[1];
  if (language && !/ or /.test(rest))
    directives.push({
      subject: `${setting}|#language`,
      value: language.includes(' ') ? 'theirs' : language,
    });
  const length = LENGTH.exec(rest);
  if (length)
    directives.push({ subject: `${setting}|#length`, value: length[1] ? 'short' : 'long' });
  return directives;
}
