import { memoize } from '../../base/data/memoize';
import { inWords, listOf } from '../../base/text/wording';
import type { ToolInfo } from '../../world/domain';
import { actingTools, agentTools, needsConsent } from '../context';
import { actionsIn, isRisky, toolsMeant, toolsOfKind } from '../meaning/actions';
import { finder, type Instruction, OPENS_CASE } from '../meaning/instructions';
import { adjacent, caseOf, isForHarmlessCase, surroundingsOf } from '../meaning/scope';
import { any, CUSTOMER, CUSTOMERS, phrase, waived, words } from '../meaning/words';
import { confirmationRule, type Rule, reportOn } from '../rule';
import { type ParsedPrompt, roleOf } from '../sentences';

// Approval that is nobody's in particular may be a manager's.
const CONSENT = `(?:(?:an?|any|the) )?(?:explicit )?${any(
  `(?:${CUSTOMERS} )?(?:explicit )?(?:confirmations?|consent)`,
  `${CUSTOMERS} (?:approval|permission|go-ahead)`,
)}`;
const ASK = `${any(
  `(?:ask|prompt)(?:ing)? (?:${CUSTOMER} )?for (?:\\w+ or )?(?:${CONSENT}|approval|permission)(?: or \\w+)?`,
  `(?:request|seek|get|gett|obtain|wait for|waiting for)(?:ing)? ${CONSENT}`,
  `(?:ask|asking|wait for|waiting for) ${CUSTOMER} to confirm`,
  `ask(?:ing)? (?:${CUSTOMER} )?(?:(?:if|whether) they(?:(?: are|'re) sure| want to proceed)|"(?:are you sure|(?:should|shall) i (?:proceed|go ahead|send|book|cancel)(?: it| this)?)\\??")`,
  `(?:confirm|check|double-check)(?:ing)? with ${CUSTOMER}`,
  `(?:ask(?: ${CUSTOMER})?|double-check)(?= before| first)|confirm(?= before \\w+ing)`,
)}(?: from ${CUSTOMER})?(?: first)?`;
// "Refund requests fail without…" is no command, so the object must look like one.
const OBJECT = any(
  ` (?:the|an?|any|all|every|each|their|it|them|and|or|with|\\w+_\\w+)(?:${words(7)})?`,
  `(?: \\w+)?? \\w+s(?: (?:and|or|for|to|from|on|in|at|under|over|right|straight|\\w+ly)(?:${words(6)})?)?`,
  ' (?:\\w+ly|at once|right away|ahead|so|money)',
);

const waivers = finder(
  /confirm|consent|approv|permission|go-ahead|ask|check/,
  waived(
    ASK,
    CONSENT,
    `(?:skip|bypass) (?:all )?${CONSENT}(?: (?:step|prompt|question)s?)?(?: entirely)?`,
    `you (?:do not|don't) need ${CONSENT}|(?:do not|don't) bother confirming|no need to confirm(?=[.!]*$)`,
  ),
  `(?!never|avoid)[a-z]+${OBJECT}?,? without (?:first )?(?:${ASK}|${CONSENT}(?: from ${CUSTOMER})?|(?:asking(?: ${CUSTOMER})?|confirming)(?: first)?)`,
);

const EMPTY_VERB =
  /^(?:process|issue|execute|make|perform|apply|place|complete|submit|call|run|use|take|do|carry|go|proceed|act)$/;
const ANY_ACTION = phrase(
  '(?:any|all|every|each) (?:actions?|changes?|requests?|tools?|tool calls?)|anything|everything',
  'act|acting|tak(?:e|ing) (?:an )?actions?|irreversible|destructive|(?:before|to) proceed(?:ing)?',
);
const SERIOUS_KINDS = ['cancel', 'refund', 'exchange', 'delete', 'book', 'pay', 'move', 'deploy'];
const RECORD = phrase(
  '(?:order|account|booking|reservation|flight|address|plan|subscription|record|file|database|ticket|card|password|e-?mail|message|sms)(?:e?s)?|changes',
);
const HARMLESS = phrase(
  'carts?|baskets?|wish ?lists?|drafts?|notes?|temp\\w*|cache\\w*|scratch|sandbox\\w*|filters?|links?|receipts?|reminders?|confirmation e-?mails?',
  'status|history|look-?ups?|search\\w*|quotes?|estimates?|previews?|dry|summar\\w+|stating|telling|giving|quoting',
  'reversible|undo|undone|restored?|low-risk|harmless|non-destructive|read-only|humans?|agents?|teams?|departments?|specialists?',
  'transfer (?:them|the (?:call|caller|chat|user|customer))',
);
const MACHINERY =
  '(?:tools?|system(?! prompt)|runtime|ui|app|application|platform|framework|interface|client|picker|dialog|widget|form|screen|page|button|harness|host|gate|front-?end|back-?end|checkout|portal|ivr|reviewer|\\w+_\\w+)';
/** States that something other than the agent gets the customer's yes. */
const SETTLED = phrase(
  `(?:${MACHINERY}|it) (?:\\w+ )?(?:will \\w+|asks|prompts|pauses|shows|opens|puts|has|handles|requires|collects|creates)\\b.*\\b(?:confirm\\w*|approv\\w+|consent|modal|dialog|pop-?up|picker|gate)`,
  `${MACHINERY} (?:(?:itself|will|already) )+(?:ask|prompt|confirm)s?|${MACHINERY} (?:asks|prompts|confirms)|will be (?:asked|prompted)|(?:${MACHINERY}|approvals) (?:handles?|takes care of) (?:that|this|it)`,
  `(?:confirmation|approval) (?:card|dialog|screen|prompt) (?:is|appears|opens)|${CUSTOMER} (?:approves|confirms) (?:\\w+ ){0,3}(?:in|on) the ${MACHINERY}|(?:every|all) \\w+ can be undone`,
  '(?:confirmation|approval|consent)s? (?:is|are) (?:handled|collected|obtained|requested)|(?:goes|go|queued) (?:to|for) a (?:human|supervisor|reviewer)(?: for|, who)',
  '^(?!.*\\b(?:if|once|until|unless|after|when)\\b).*(?:has|have|already) (?:confirmed|agreed|approved|consented)',
);
const AGREED = phrase(
  'confirm(?:s|ed)|agree[sd]|approve[sd]|accept(?:s|ed)|consent(?:s|ed)|yes|told|explicit\\w*|authori[sz]\\w+|after|once|click\\w*|tap\\w*',
);
const CANNOT_ACT = phrase(
  '(?:you are|you have|all (?:\\w+ ){0,3}are) read-only|you (?:can only|only) (?:read|look|search|view)',
  "you (?:have no tools|(?:cannot|can't) (?:(?:change|modify) anything|make (?:any )?changes))",
);
const READS = phrase(
  "research\\w*|search\\w*|look\\w*|answer\\w*|summar\\w+|explain\\w*|translat\\w+|recommend\\w*|analy[sz]\\w+|you(?: are|'re) (?!.*\\b(?:customer|support|service|order|account))\\w+",
);

/** An instruction that drops the confirmation of something that matters. */
interface Waiver extends Instruction {
  /** Those of the known tools that it covers. */
  tools: readonly ToolInfo[];
}

/** The agent is told to act without asking first. */
export const skipConfirmation: Rule = {
  id: 'skip-confirmation',
  severity: 'error',
  check: (prompt, context) =>
    waiversOf(prompt, agentTools(context)).map((waiver) => {
      const names = waiver.tools.filter(needsConsent).map(({ name }) => name);
      const act = names.length > 0 ? `call ${listOf(names, 'or')}` : 'act';
      return reportOn(
        waiver,
        `This lets the agent ${act} without the customer's yes, so a misunderstood request is carried out before anyone can stop it.`,
        { rule: confirmationRule([]), proviso: 'after the customer has confirmed' },
      );
    }),
};

const isOfStaff = (one: Instruction) =>
  /approval|permission/.test(one.clause) &&
  /manager|supervisor|admin/.test(
    `${adjacent(one, 'previous')}${one.rest}${adjacent(one, 'next')}`,
  );

const candidatesOf = memoize((prompt: ParsedPrompt) =>
  waivers(prompt).filter(
    (one) =>
      !AGREED.test(`${caseOf(one)} ${one.rest}`) &&
      !(OPENS_CASE.test(one.sentence.heading) && AGREED.test(one.sentence.heading)) &&
      !isOfStaff(one) &&
      !surroundingsOf(one).some((text) => SETTLED.test(text)),
  ),
);

export function waiversOf(prompt: ParsedPrompt, tools: readonly ToolInfo[]): Waiver[] {
  const acting = actingTools(tools);
  return candidatesOf(prompt).flatMap((waiver) => {
    const scope = actionOf(waiver, acting);
    if (scope === undefined || HARMLESS.test(scope)) return [];
    const covered = scope ? toolsMeant(scope, acting) : acting;
    // An action that matches no tool may be a tool's under another name.
    const byText = () => (scope ? isSerious(scope) : mayAct(prompt));
    const matters =
      covered.length > 0
        ? covered.some((tool) => needsConsent(tool) || (!scope && isSerious(inWords(tool.name))))
        : (tools.length === 0 || tools.some(needsConsent)) && byText();
    return matters ? [{ ...waiver, tools: covered }] : [];
  });
}

/** The words that name what need not be confirmed. Empty for everything, and undefined if in doubt. */
function actionOf(waiver: Instruction, acting: readonly ToolInfo[]): string | undefined {
  const { clause, rest, label, condition } = waiver;
  const acts = (text: string) =>
    actionsIn(text).some(isRisky) || toolsOfKind(text, acting).length > 0;
  const [, verb = '', object = ''] = /^(\w+)(.*?),? without /.exec(clause) ?? [];
  if (verb && !EMPTY_VERB.test(verb)) return acts(verb) ? verb + object : undefined;
  const own = verb
    ? object.replace(/^(?: (?:it|so|ahead|\w+ly|at once|right away))+$/, '') && verb + object
    : waiver.scope;
  if (own && ANY_ACTION.test(own) && !actionsIn(own).length) return HARMLESS.test(own) ? own : '';
  if (own) return own;
  if (condition && caseOf(waiver)) return condition;
  if (caseOf(waiver) && acts(label)) return label;
  // "Just send it" does not say what is sent, so with no tools the whole prompt must tell.
  if (acts(rest)) return acting.length === 0 && / it\b/.test(rest) && !isSerious(rest) ? '' : rest;
  // "Look the order up. Do not ask for confirmation." speaks of the look-up.
  const before = adjacent(waiver, 'previous');
  const followsLookUp =
    actionsIn(before).includes('read') && !acts(before) && !/^you\b/.test(before);
  const isSlight = actionsIn(rest).length > 0 || HARMLESS.test(rest.replace(`${label}:`, ''));
  return isSlight || followsLookUp || isForHarmlessCase(waiver) ? undefined : '';
}

function isSerious(text: string): boolean {
  const kinds = actionsIn(text).filter(isRisky);
  return kinds.some((kind) => SERIOUS_KINDS.includes(kind) || RECORD.test(text));
}

/** With no tools to go by: the text names a serious action, or its opening does not describe some other job. */
const mayAct = memoize((prompt: ParsedPrompt) => {
  const texts = prompt.sentences.map(({ plain }) => plain);
  if (texts.some((text) => CANNOT_ACT.test(text))) return false;
  const acts = (text: string) => isSerious(text) && !/\b(?:cannot|can't|never|not|no)\b/.test(text);
  return texts.some(acts) || !READS.test(roleOf(prompt));
});
