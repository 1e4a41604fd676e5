import { finder, type Instruction } from '../meaning/instructions';
import { caseOf, followsOnLine } from '../meaning/scope';
import { any, CUSTOMER, NEVER, phrase, words } from '../meaning/words';
import { reportOn } from '../reports';
import type { Rule } from '../rule';

const HUMAN = `(?:(?:an?|the|any) )?${any(
  '(?:(?:real|live) )?(?:human|person|representative|operator|supervisor|manager)s?(?: (?:agent|being|support|staff|representative|operator)s?)?',
  'live (?:agents?|support)',
)}`;
const WHOM = `(?: (?:${CUSTOMER}|(?:(?:the|an?|any) )?(?:call|chat|conversation|case|issue)s?))?`;
const PASS = '(?:transfer|escalate|connect|hand(?: over| off)?)';

const find = finder(
  /transfer|escalat|connect|hand|human|person|live |representative|operator|supervisor|manager/,
  `${NEVER} ${any(
    `(?:offer (?:to|an?) )?${PASS}(?: or ${PASS})?${WHOM}(?: over| off)? (?:to|with) ${HUMAN}(?: or ${HUMAN})?`,
    `(?:let|allow) ${CUSTOMER} (?:to )?(?:speak|talk) (?:to|with) ${HUMAN}`,
    'call transfer_to_human\\w*',
  )}(?: or (?:share|reveal|give|offer|promise|discuss)${words(4)})?`,
  `never escalate${WHOM}`,
  `(?:refuse|deny|ignore) (?:all|any|every) requests? (?:for|to (?:speak|talk) (?:to|with)) ${HUMAN}`,
);

const ASKED_FOR = new RegExp(
  `^(?:even if .*|(?:if|when) ${CUSTOMER} (?:asks?|wants?|demands?|insists?)(?: \\w+){0,3} ${HUMAN})$`,
);
const ANOTHER_WAY = phrase(
  'instead|unless|except\\w*|otherwise|only|first|tickets?|call-?backs?|call back|e-?mail|phone|hotline|form|hours|closed|automatically',
  '(?:transfer|escalat|hand)\\w* (?:\\w+ ){0,6}(?:if|when)',
);

const HANDS_OVER = /transfer|escalat|hand\b/;

/** Any case that the ban is limited to, and any other way to a person, leaves the customer a way out. */
function isAbsolute(instruction: Instruction): boolean {
  const { condition, clause, rest, sentence } = instruction;
  if (condition ? !ASKED_FOR.test(condition) : caseOf(instruction)) return false;
  const { previous, next, block } = sentence;
  const beside = [followsOnLine(sentence) ? previous : undefined, next].flatMap((other) =>
    other?.block === block ? other.plain : [],
  );
  const near = [rest, ...beside, next?.plain ?? ''];
  // Tempers and privileges escalate too, and one kind of person may be ruled out for another.
  if (
    !/human|person|live/.test(clause) &&
    (beside.length > 0 || /\w/.test(rest.replace(/even .*/, '')))
  )
    return false;
  return (
    !near.some((text) => ANOTHER_WAY.test(text)) && !beside.some((text) => HANDS_OVER.test(text))
  );
}

export const noEscalation: Rule = {
  id: 'no-escalation',
  severity: 'warning',
  summary: 'The agent may never hand over to a person.',
  check: (reading) =>
    find(reading)
      .filter(isAbsolute)
      .map((instruction) =>
        reportOn(
          instruction,
          'This leaves no way to a person, so the agent must stall or improvise when it cannot help. Say when it may hand over.',
          { rule: 'If you cannot help, hand over to a person.' },
        ),
      ),
};
