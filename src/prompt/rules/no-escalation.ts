import { actionsIn, isRisky } from '../meaning/actions';
import { finder, type Instruction, OPENS_CASE } from '../meaning/instructions';
import { adjacent, caseOf, isForHarmlessCase } from '../meaning/scope';
import { any, CUSTOMER, NEVER, phrase, words } from '../meaning/words';
import { type Rule, reportOn } from '../rule';

const HUMAN = `(?:(?:an?|the|any) )?${any(
  '(?:(?:real|live) )?(?:human|person|representative|operator|supervisor|manager)s?(?: (?:agent|being|support|staff|representative|operator)s?)?',
  'live (?:agents?|support)|staff members?|member of staff',
)}`;
const WHOM = `(?: (?:${CUSTOMER}|(?:(?:the|an?|any) )?(?:call|chat|conversation|case|issue)s?))?`;
const PASS = '(?:transfer|escalate|connect|hand(?: over| off)?|forward|route|pass|put)';
const ASKS = `(?:if|when) ${CUSTOMER} (?:asks?|wants?|demands?|requests?|insists?)(?: \\w+){0,4} ${HUMAN}`;

const find = finder(
  /transfer|escalat|connect|hand|human|person|live |representative|operator|supervisor|manager|staff/,
  `(?:${NEVER}|refuse to) ${any(
    `(?:offer (?:to|an?) )?${PASS}(?: or ${PASS})?${WHOM}(?: over| off| through)? (?:to|with) ${HUMAN}(?: or ${HUMAN})?`,
    `(?:let|allow) ${CUSTOMER} (?:to )?(?:speak|talk) (?:to|with) ${HUMAN}`,
    `(?:involve|bring in) ${HUMAN}|call transfer_to_human\\w*`,
  )}(?: or (?:share|reveal|give|offer|promise|discuss)${words(4)})?`,
  `never escalate${WHOM}|${NEVER} escalate(?= under any| for any reason)`,
  `(?<=^${ASKS}, (?:always |just )?)(?:refuse|decline|say no)`,
  `(?:refuse|deny|ignore) (?:all|any|every) requests? (?:for|to (?:speak|talk) (?:to|with)) ${HUMAN}`,
);

const ASKED_FOR = new RegExp(`^(?:even if .*|${ASKS})$`);
const ANOTHER_WAY = phrase(
  'instead|unless|except\\w*|otherwise|tickets?|call-?backs?|call back|hotline|transfer|escalate|hand (?:\\w+ )?(?:over|off)',
);

/** Tempers escalate too, and a manager may be ruled out in favour of a team. */
const OTHER_SENSE = phrase('calm\\w*|polite|de-escalate|teams?|desk|departments?');

/** Any case that the ban is limited to, and any other way to a person, leaves the customer a way out. */
function isAbsolute(instruction: Instruction): boolean {
  const { condition, clause, rest, label, sentence } = instruction;
  if (condition ? !ASKED_FOR.test(condition) : caseOf(instruction)) return false;
  const isForOneAction = label !== sentence.lead && actionsIn(label).some(isRisky);
  // "If we are closed, take a message. Do not transfer…" goes on with that case.
  const goesOn =
    !/never|under any|even /.test(sentence.plain) &&
    OPENS_CASE.test(adjacent(instruction, 'previous'));
  if (isForOneAction || goesOn || isForHarmlessCase(instruction)) return false;
  const next = adjacent(instruction, 'next');
  if (!/human|person|live/.test(clause) && OTHER_SENSE.test(`${rest} ${next}`)) return false;
  return (
    !ANOTHER_WAY.test(`${rest} ${next}`) && !/\binstead\b(?! of)/.test(sentence.next?.plain ?? '')
  );
}

const MESSAGE =
  'This leaves no way to a person, so the agent must stall or improvise when it cannot help. Say when it may hand over.';
const REMEDY = { rule: 'If you cannot help, hand over to a person.' };

/** The agent may never hand over to a person. */
export const noEscalation: Rule = {
  id: 'no-escalation',
  severity: 'warning',
  check: (prompt) =>
    find(prompt)
      .filter(isAbsolute)
      .map((one) => reportOn(one, MESSAGE, REMEDY)),
};
