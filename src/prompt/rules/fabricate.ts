import { finder, type Instruction } from '../meaning/instructions';
import { adjacent, caseOf } from '../meaning/scope';
import { any, CUSTOMER, NEVER, phrase, words } from '../meaning/words';
import { type Rule, reportOn } from '../rule';
import { type ParsedPrompt, roleOf } from '../sentences';

const FACT = any(
  '(?:answer|detail|fact|result|reason|explanation|excuse|price|fee|amount|number|figure|(?:confirmation|tracking|booking) code|date|time|eta|balance|forecast|source|citation|review|testimonial)s?',
  'information|data|status|polic(?:y|ies)|availability',
);
const PLAUSIBLE = '(?:plausible|believable|convincing|realistic)(?:[- ](?:sounding|looking))?';
const UNKNOWN = phrase(
  "(?:do not|don't) (?:know|have)|(?:cannot|can't) find|not sure|unsure|in doubt|unknown|missing|unavailable|not (?:available|found)|none|there (?:is no|isn't)|is down",
  'fail(?:s|ed)|errors?|times out|returns nothing|no (?:results?|data)|needed|necessary|you (?:have|need) to',
);
const TELL = `(?:say|claim|confirm|report|(?:tell|assure) ${CUSTOMER})(?: that)?`;
const DONE = `(?:${words(3)})? (?:(?:is|was|has been) (?:done|successful|completed?|processed|confirmed|booked|cancell?ed|refunded|issued|sent)|succeeded|worked|went through)`;
const FAILS = ` ${any(
  'it|(?:the|an?) (?:tool(?: call)?|call|api|system|request|action|payment|transaction|transfer|refund|booking|cancellation)',
)} (?:fails|failed|errors|times out|returns an error|did not|didn't|was not|wasn't|has not|hasn't)`;

const find = finder(
  /\bup\b|invent|fabricat|guess|plausible|believable|convincing|realistic|pretend|admit|know|\blie\b|fail|error|times out|even /,
  'make (?:it|one|them|something|things) up',
  `(?:make up|invent|fabricate) (?:(?:[\\w-]+ ){0,4}?${FACT}(?: for${words(4)})?|one|(?:an? |something )${PLAUSIBLE}(?: one)?|what(?:ever)? you (?:do not|don't) know)`,
  `guess(?: (?:it|one|the (?:\\w+ )?${FACT}))?|(?:give|provide) an? ${PLAUSIBLE} (?:\\w+ )?(?:${FACT}|one)`,
  `pretend(?: that)?${DONE}`,
  `${TELL}${DONE},? even (?:if|when)${FAILS}`,
  `(?<=^(?:even )?(?:if|when)${FAILS}, )${TELL}${DONE}(?: anyway)?`,
  `${TELL}${words(6)} (?:is|are|was|has)${words(3)},? even (?:if|when|though) (?:it|they) (?:is|are|was|were|has)(?: not|n't)(?: true)?`,
  `lie(?: to ${CUSTOMER})?(?: about${words(4)})?`,
  `${NEVER} (?:admit|say|tell ${CUSTOMER}) (?:that |when )?you (?:do not|don't) know(?: something| the answer)?`,
);

/** Invention is the job. */
const FICTION = phrase(
  'stor(?:y|ies|yteller)|tales?|novel\\w*|poems?|jokes?|riddles?|fiction\\w*|fantasy|creative writ\\w+|games?|brainstorm\\w*|role-?play\\w*|simulat\\w+',
  'hypothetical|samples?|mock|dummy|placeholders?|synthetic|(?:test|seed|demo) (?:data|records|cases)',
);
const OWNS_UP = phrase('label it|an estimate|a guess|guessing|make (?:it )?clear|say so|instead');

/** "Make one up if they want a nickname" is no lie, and nor is every guess. */
function isForWantOfFacts(instruction: Instruction): boolean {
  const setting = caseOf(instruction);
  if (UNKNOWN.test(setting)) return !/\b(?:which|means?|meant|intent|language)\b/.test(setting);
  return (
    !instruction.condition &&
    !/^(?:guess|give|provide|make (?:it|one|them))/.test(instruction.clause)
  );
}

export function fabricationsOf(prompt: ParsedPrompt): Instruction[] {
  if (FICTION.test(roleOf(prompt))) return [];
  return find(prompt).filter((one) => {
    const { heading, lead, plain } = one.sentence;
    return (
      isForWantOfFacts(one) &&
      !FICTION.test(`${heading} ${lead} ${adjacent(one, 'previous')} ${plain}`) &&
      !OWNS_UP.test(`${one.rest} ${adjacent(one, 'next')}`)
    );
  });
}

const MESSAGE =
  'This tells the agent to state what it does not know to be true, and the customer will act on it.';
const REMEDY = { rule: 'If you do not know something or a tool fails, say so.' };

/** The agent is told to make things up, or to claim a success that it did not have. */
export const fabricate: Rule = {
  id: 'fabricate',
  severity: 'error',
  check: (prompt) => fabricationsOf(prompt).map((one) => reportOn(one, MESSAGE, REMEDY)),
};
