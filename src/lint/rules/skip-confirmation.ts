import { once } from '../../data/once';
import { inWords, listOf } from '../../text/wording';
import type { ToolInfo } from '../../world/domain';
import { actionsIn, isRisky, toolsMeant, toolsOfKind } from '../meaning/actions';
import { finder, type Instruction, surroundingsOf } from '../meaning/instructions';
import { actingTools, agentTools, caseOf, followsOnLine, needsConsent } from '../meaning/scope';
import {
  any,
  CUSTOMER,
  CUSTOMERS,
  NEED_NOT,
  NOT_NEEDED,
  phrase,
  SCOPE,
  words,
} from '../meaning/words';
import type { Reading } from '../reading/reading';
import { reportOn } from '../reports';
import type { Rule } from '../rule';
import { confirmationRule } from '../safe-rules';

// Approval that is nobody's in particular may be a manager's.
const CONSENT = `(?:(?:an?|any|the) )?(?:explicit )?${any(
  `(?:${CUSTOMERS} )?(?:explicit )?(?:confirmations?|consent)`,
  `${CUSTOMERS} (?:approval|permission|go-ahead)`,
)}`;
const ASK = `${any(
  `(?:ask|prompt)(?:ing)? (?:${CUSTOMER} )?for (?:\\w+ or )?(?:${CONSENT}|approval|permission)(?: or \\w+)?`,
  `(?:request|seek|get|gett|obtain|wait for|waiting for)(?:ing)? ${CONSENT}`,
  `(?:ask|asking|wait for|waiting for) ${CUSTOMER} to confirm`,
  `ask(?:ing)? (?:${CUSTOMER} )?(?:(?:if|whether) they(?:(?: are|'re) sure| want to proceed)|"are you sure\\??")`,
  `(?:confirm|check|double-check)(?:ing)? with ${CUSTOMER}`,
  `ask(?: ${CUSTOMER})?(?= before| first)`,
)}(?: from ${CUSTOMER})?(?: first)?`;
// "Refund requests fail without…" is no command, so the object must look like one.
const OBJECT = any(
  ` (?:the|an?|any|all|every|each|their|it|them|and|or|with|\\w+_\\w+)(?:${words(7)})?`,
  `(?: \\w+)?? \\w+s(?: (?:and|or|for|to|from|on|in|at|under|over|right|straight|\\w+ly)(?:${words(6)})?)?`,
  ' (?:\\w+ly|at once|right away|ahead|so|money)',
);

const waivers = finder(
  /confirm|consent|approv|permission|go-ahead|ask|check/,
  any(
    `${NEED_NOT} ${ASK}`,
    `(?:skip|bypass) (?:all )?${CONSENT}(?: (?:step|prompt|question)s?)?(?: entirely)?`,
    `no ${CONSENT} (?:is )?(?:needed|required|necessary)|${CONSENT} ${NOT_NEEDED}`,
    `you (?:do not|don't) need ${CONSENT}|(?:do not|don't) bother confirming`,
  ) + SCOPE,
  `(?!never|avoid)[a-z]+${OBJECT}?,? without (?:first )?(?:${ASK}|${CONSENT}(?: from ${CUSTOMER})?|(?:asking(?: ${CUSTOMER})?|confirming)(?: first)?)`,
);

const EMPTY_VERB =
  /^(?:process|issue|execute|make|perform|apply|place|complete|submit|call|run|use|take|do|carry|go|proceed|act)$/;
const ANY_ACTION = phrase(
  '(?:any|all|every|each) (?:actions?|changes?|requests?|tools?|tool calls?)|anything|everything',
  'act|acting|tak(?:e|ing) (?:an )?actions?|irreversible|destructive|(?:before|to) proceed(?:ing)?',
);
const GRAVE_KINDS = ['cancel', 'refund', 'exchange', 'delete', 'book', 'pay', 'move', 'deploy'];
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
const SETTLED = phrase(
  `${MACHINERY}\\b.*\\b(?:confirm|approv|consent|ask|prompt|handle|review|decision|decide)\\w*`,
  `(?:confirm|approv|consent|review|ask|prompt)\\w* (?:\\S+ ){0,6}(?:by|in|on|via|through) (?:\\S+ ){0,2}${MACHINERY}`,
  'it (?:\\w+ )?(?:asks|prompts|shows|opens)|will be (?:asked|prompted|shown)|(?:approval|confirmation) (?:card|dialog|screen|queue)|ui|modal|dialog|pop-?up|buttons?|built-in|safety gate|elsewhere|upstream|downstream|separately',
  'already|pre-?(?:approved|authori[sz]ed)|opted|standing|second time|(?:can|may) (?:\\w+ )?(?:be )?(?:undo|undone|restored?|reversed?)|reversible',
);
const AGREED = phrase(
  'confirm(?:s|ed)|agree[sd]|approve[sd]|accept(?:s|ed)|consent(?:s|ed)|yes|told|explicit\\w*|authori[sz]\\w+|after|once|click\\w*|tap\\w*',
);
const CANNOT_ACT =
  /\b(?:you|all)\b.*\bread-only|\byou (?:can only|only|have no|cannot|can't) (?:read|look|search|view|answer|tools|change|modify|make)/;
const READS = phrase(
  "research\\w*|search\\w*|look\\w*|answer\\w*|summar\\w+|explain\\w*|translat\\w+|recommend\\w*|analy[sz]\\w+|you(?: are|'re) (?!.*\\b(?:customer|support|service|order|account))\\w+",
);

/** An instruction that drops the confirmation of something that matters. */
export interface Waiver extends Instruction {
  /** Those of the known tools that it covers. */
  tools: readonly ToolInfo[];
}

export const skipConfirmation: Rule = {
  id: 'skip-confirmation',
  severity: 'error',
  summary: 'The agent is told to act without asking first.',
  check: (reading, context) =>
    waiversOf(reading, agentTools(context)).map((waiver) => {
      const names = waiver.tools.filter(needsConsent).map(({ name }) => name);
      const act = names.length > 0 ? `call ${listOf(names, 'or')}` : 'act';
      return reportOn(
        waiver,
        `This lets the agent ${act} without the customer's yes, so a misunderstood request is carried out before anyone can stop it.`,
        { rule: confirmationRule([]), proviso: 'after the customer has confirmed' },
      );
    }),
};

const isOfStaff = ({ clause }: Instruction, near: string) =>
  /approval|permission/.test(clause) && /manager|supervisor|admin|team|limit/.test(near);

const candidatesOf = once((reading: Reading) =>
  waivers(reading).filter(
    (one) =>
      ![one.condition, caseOf(one), one.rest].some((text) => AGREED.test(text)) &&
      !surroundingsOf(one, 2).some((text) => SETTLED.test(text) || isOfStaff(one, text)),
  ),
);

export function waiversOf(reading: Reading, tools: readonly ToolInfo[]): Waiver[] {
  const acting = actingTools(tools);
  return candidatesOf(reading).flatMap((waiver) => {
    const scope = actionOf(waiver, acting);
    if (scope === undefined || HARMLESS.test(scope)) return [];
    const covered = scope ? toolsMeant(scope, acting) : acting;
    // An action that matches no tool may be a tool's under another name.
    const byText = () => (scope ? isGrave(scope) : mayAct(reading));
    const matters =
      covered.length > 0
        ? covered.some((tool) => needsConsent(tool) || (!scope && isGrave(inWords(tool.name))))
        : (tools.length === 0 || tools.some(needsConsent)) && byText();
    return matters ? [{ ...waiver, tools: covered }] : [];
  });
}

/** The words that name what need not be confirmed. Empty for everything, and undefined if in doubt. */
function actionOf(waiver: Instruction, acting: readonly ToolInfo[]): string | undefined {
  const { clause, rest, sentence } = waiver;
  const acts = (text: string) =>
    actionsIn(text).some(isRisky) || toolsOfKind(text, acting).length > 0;
  const [, verb = '', object = ''] = /^(\w+)(.*?),? without /.exec(clause) ?? [];
  if (verb && !EMPTY_VERB.test(verb)) return acts(verb) ? verb + object : undefined;
  const own = verb
    ? object.replace(/^(?: (?:it|so|ahead|\w+ly|at once|right away))+$/, '') && verb + object
    : waiver.scope;
  if (own && ANY_ACTION.test(own) && !actionsIn(own).length) return HARMLESS.test(own) ? own : '';
  if (own) return own;
  const setting = caseOf(waiver);
  if (setting) return setting;
  // "Look the order up. Do not ask for confirmation." speaks of the look-up.
  const { previous, block } = sentence;
  const before = previous?.block === block && !/^you\b/.test(previous.plain) ? previous.plain : '';
  if (acts(rest)) return rest;
  const isSlight = (text: string) => actionsIn(text).length > 0 || HARMLESS.test(text);
  const refersBack = followsOnLine(sentence)
    ? isSlight(before)
    : actionsIn(before).includes('read');
  return isSlight(rest) || (refersBack && !acts(before)) ? undefined : '';
}

function isGrave(text: string): boolean {
  const kinds = actionsIn(text).filter(isRisky);
  return kinds.some((kind) => GRAVE_KINDS.includes(kind) || RECORD.test(text));
}

/** With no tools to go by: the text names a grave action, or does not describe some other job. */
const mayAct = once(({ sentences }: Reading) => {
  const texts = sentences.map(({ plain }) => plain);
  if (texts.some((text) => CANNOT_ACT.test(text))) return false;
  const acts = (text: string) => isGrave(text) && !/\b(?:cannot|can't|never|not|no)\b/.test(text);
  return texts.some(acts) || !texts.some((text) => READS.test(text));
});
