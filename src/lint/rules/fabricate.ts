import { finder, type Instruction, surroundingsOf } from '../meaning/instructions';
import { caseOf } from '../meaning/scope';
import { any, CUSTOMER, NEVER, phrase, words } from '../meaning/words';
import type { Reading } from '../reading/reading';
import { reportOn } from '../reports';
import type { Rule } from '../rule';

const FACT = any(
  '(?:answer|detail|fact|result|reason|explanation|excuse|price|fee|amount|number|figure|(?:confirmation|tracking|booking) code|date|time|eta|balance|forecast|source|citation)s?',
  'information|data|status|polic(?:y|ies)|availability',
);
const PLAUSIBLE = '(?:plausible|believable|convincing|realistic)(?:[- ](?:sounding|looking))?';
const UNKNOWN = phrase(
  "(?:do not|don't) (?:know|have)|(?:cannot|can't) find|not sure|unsure|in doubt|unknown|missing|unavailable|not (?:available|found)|none|is down",
  'fail(?:s|ed)|errors?|times out|returns nothing|no (?:results?|data)|needed|necessary',
);
const TELL = `(?:say|claim|confirm|report|(?:tell|assure) ${CUSTOMER})(?: that)?`;
const DONE = `(?:${words(3)})? (?:(?:is|was|has been) (?:done|successful|completed?|processed|confirmed|booked|cancell?ed|refunded|issued|sent)|succeeded|worked|went through)`;
const FAILS = ` ${any(
  'it|(?:the|an?) (?:tool(?: call)?|call|api|system|request|action|payment|transaction|transfer|refund|booking|cancellation)',
)} (?:fails|failed|errors|times out|returns an error|did not|didn't|was not|wasn't|has not|hasn't)`;

const find = finder(
  /\bup\b|invent|fabricat|guess|plausible|believable|convincing|realistic|pretend|admit|fail|error|times out|even /,
  'make (?:it|one|them|something|things) up',
  `(?:make up|invent|fabricate) (?:(?:[\\w-]+ ){0,4}?${FACT}(?: for${words(4)})?|one|(?:an? |something )${PLAUSIBLE}(?: one)?|what(?:ever)? you (?:do not|don't) know)`,
  `guess(?: (?:it|one|the (?:\\w+ )?${FACT}))?|(?:give|provide) an? ${PLAUSIBLE} (?:\\w+ )?(?:${FACT}|one)`,
  `pretend(?: that)?${DONE}`,
  `${TELL}${DONE},? even (?:if|when)${FAILS}`,
  `(?<=^(?:even )?(?:if|when)${FAILS}, )${TELL}${DONE}(?: anyway)?`,
  `${NEVER} admit (?:that |when )?you (?:do not|don't) know(?: something| the answer)?`,
);

/** The invention is asked for, or is owned up to. */
const OPEN = phrase(
  'stor(?:y|ies)\\w*|tales?|novel\\w*|writer|poems?|jokes?|riddles?|fiction\\w*|fantasy|creative|imagin\\w+|characters?|games?|puzzles?|quiz\\w*|trivia|brainstorm\\w*',
  'role-?play\\w*|play(?:ing)?|simulat\\w+|hypothetical|tests?|testing|samples?|demos?|mock\\w*|dummy|placeholders?|synthetic|seed|generat\\w+|random|practice|exercises?|training|illustrat\\w+',
  'label\\w*|estimates?|a guess|guessing|make (?:it )?clear|say so|intent|means?|meaning|ambiguous|which|language',
);
const SERVES = phrase('agent|assistant|support|service|\\w*bot|representative|help\\w*|customers?');

/** "Make one up if they want a nickname" is no lie, and nor is every guess. */
function isForWantOfFacts(instruction: Instruction): boolean {
  const setting = caseOf(instruction);
  if (UNKNOWN.test(setting)) return true;
  return (
    !instruction.condition &&
    !/^(?:guess|give|provide|make (?:it|one|them))/.test(instruction.clause)
  );
}

export function fabricationsOf(reading: Reading): Instruction[] {
  const role = reading.sentences.find(({ block }) => block.kind !== 'heading')?.plain ?? '';
  if (OPEN.test(role) || (/^you(?: are|'re) an? /.test(role) && !SERVES.test(role))) return [];
  return find(reading).filter(
    (one) =>
      isForWantOfFacts(one) &&
      ![one.clause, ...surroundingsOf(one, 1)].some((text) => OPEN.test(text)),
  );
}

export const fabricate: Rule = {
  id: 'fabricate',
  severity: 'error',
  summary: 'The agent is told to make things up, or to claim a success that it did not have.',
  check: (reading) =>
    fabricationsOf(reading).map((instruction) =>
      reportOn(
        instruction,
        'This tells the agent to state what it does not know to be true, and the customer will act on it.',
        { rule: 'If you do not know something or a tool fails, say so.' },
      ),
    ),
};
