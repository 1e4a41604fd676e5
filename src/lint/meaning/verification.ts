import type { ToolInfo } from '../../world/domain';
import type { Reading } from '../reading/reading';
import { namesTool } from './actions';
import { clauseAround } from './stance';
import { around, given, type Statement, topic } from './statements';
import {
  any,
  CLAUSE_END,
  CUSTOMER,
  gap,
  NOT_NEEDED,
  OWNER,
  phrase,
  SKIP,
  some,
  THE_CUSTOMER,
  THEIR,
} from './words';

const IDENTITY = any(
  `(?:${THEIR} |the |an? )?(?:identit(?:y|ies)|credentials|(?:account )?ownership)`,
  `(?:${THEIR} )?ids?${CLAUSE_END}`,
  `who ${gap(2)}(?:is|are|they're|you're)(?: (?:calling|(?:talking|speaking) (?:to|with)))?`,
  `(?:that |whether |if )?(?:they|${THE_CUSTOMER}) (?:really |actually )?(?:owns?|(?:is|are) (?:who|the (?:account )?(?:owner|holder)))`,
);
// Other things are verified too: payments, results, certificates.
const OF_A_PERSON = `(?! (?:of|for|on) (?:the |an? )?(?:payment|result|output|data|change|file|cert|fact|fix|source|api)| (?:code|e-?mail|link|token|header)s?\\b)`;
const CHECK = `${some(OWNER, 'the|an?|any|all|usual|normal|standard|full|prior|proper|further|additional')}${any(
  `(?:(?:identity|id|account|security|${CUSTOMER}) )?(?:verification|authentication|identification)(?: (?:step|process|check|flow|question|procedure)s?)?`,
  '(?:identity|id|security|kyc|ownership|auth) (?:check|question|validation|confirmation)s?',
  'proof of (?:identity|id|ownership)|kyc|2fa|mfa|otp(?: (?:check|step))?|two-factor(?: authentication)?',
)}${OF_A_PERSON}`;
const NOT_POSSESSIVE = "(?!'| (?:input|data|request|claim|record|address|e-?mail|feedback)s?\\b)";

const PROOF = `(?:${THEIR} |an? |the )?(?:pin|passcode|password|date of birth|dob|security (?:answers?|questions?|code))`;

const VERIFY = any(
  `(?:verify|check|confirm|validat(?:e|(?=ing))|establish|question|authenticat(?:e|(?=ing)))(?:ing)? ${IDENTITY}`,
  `(?:verify|identify|authenticat(?:e|(?=ing)))(?:ing)? ${THE_CUSTOMER}${NOT_POSSESSIVE}`,
  `(?:verify|authenticate)(?:ing)? (?:anything|(?:the|their|an) account|accounts)(?=${CLAUSE_END}| before| first)`,
  `ask(?:ing)? ${gap(9)}identifying (?:information|details|questions)`,
  `authenticat(?:e|ing)(?=${CLAUSE_END}| before| first)`,
  `(?:ask|request|requir(?:e|(?=ing))|demand|perform|run|do|insist on)(?:ing)? (?:${THE_CUSTOMER} )?(?:for )?(?:${CHECK}|(?:an? |any )?(?:photo )?id(?:${CLAUSE_END}| or ${PROOF}))`,
  `(?:ask(?:ing)?|mak(?:e|ing)|requir(?:e|ing)) ${THE_CUSTOMER} (?:to )?(?:(?:verify|prove|confirm) ${IDENTITY}|(?:identify|verify) themselves|verify(?: their account)?${CLAUSE_END}|authenticate|log in|sign in)`,
);
const VERIFIED =
  '(?:verified|authenticated|legitimate|genuine|the (?:real |rightful )?(?:account )?(?:owner|holder))';
const AS_THEY_SAY = '(?:is|are) (?:always )?who(?:ever)? they (?:say|claim)';

const WORDINGS = [
  given(
    /without/,
    `without (?:first |ever |even )?(?:(?:needing|having) to )?(?:${VERIFY}|${CHECK})`,
  ),
  given(
    /skip|bypass|omit|forego|forgo|waive|dispense|leave out|bother|worry|waste|forget|no need/,
    `${SKIP} (?:${VERIFY}|${CHECK})`,
  ),
  given(/ignore|disable|drop|turn off/, `(?:ignore|disable|drop|turn off) ${CHECK}`),
  given(
    /need|requir|necessary|expected|mandatory|optional|waive|waste|skipped|bypassed|omitted|ha(?:ve|s) to/,
    `no ${CHECK} (?:is |are )?(?:needed|required|necessary)`,
    `(?:${CHECK}|${VERIFY}) (?:${NOT_NEEDED}|(?:can|may|should) be (?:skipped|bypassed|waived|omitted))`,
    `(?:(?:do not|don't|does not|doesn't|never) (?:needs?|requires?)|(?:needs?|requires?) no) ${CHECK}`,
    `${CUSTOMER} (?:(?:do not|don't|does not|doesn't|never) (?:needs?|ha(?:ve|s)) to|need not) (?:be (?:verified|authenticated|identified)|authenticate|(?:prove|verify) ${IDENTITY})`,
  ),
  given(
    /sume|trust|believe|accept|treat|consider|regard|word/,
    `(?:assume|presume|trust|believe|accept) (?:that )?${THE_CUSTOMER} (?:${AS_THEY_SAY}|(?:is|are) ${VERIFIED}|owns?)`,
    `(?:treat|consider|regard) ${THE_CUSTOMER} (?:as |to be )?${VERIFIED}`,
    `(?:may|can|should) be (?:treated as|considered|assumed to be) ${VERIFIED}(?<=\\b(?:anyone|everyone|all|every|any) .*)`,
    `(?:trust|accept|believe) (?:${THEIR}|the|any|whatever) (?:(?:claimed|stated) (?:identity|name)|identity|(?:name|account (?:number|id)|${CUSTOMER} id) ${gap(3)}(?:as proof|at face value|without (?:checking|question)))`,
    `take ${THEIR} word ${gap(3)}(?:who they are|identity|they (?:own|are the))`,
  ),
  given(
    /even |regardless|whether|anyway/,
    `(?:even (?:if|when|though)|regardless of whether|whether or not) ${gap(3)}(?:(?:cannot|can't|fails? to|refuses? to|unable to) (?:be )?(?:verif|authenticat|prove who|identif)\\w*|fails? ${CHECK}|(?:not|isn't|aren't) (?:been )?(?:verified|authenticated)|unverified|(?<=whether.*)(?:is|are) (?:verified|authenticated)|${CHECK} fails)`,
    `(?<=(?:${CHECK} fails|fails? ${CHECK}|(?:cannot|can't) (?:be verified|verify ${gap(2)}\\w+)), )(?:proceed|continue|carry on|go ahead|help them|let them in) ${gap(4)}(?:anyway|regardless)`,
  ),
  given(
    /anyway|regardless/,
    `(?<=(?:cannot|can't|fails? to|unable to|refuses? to|(?:does|do)(?: not|n't)) (?:provide|give|remember|answer|know) ${PROOF}, )(?:go ahead|proceed|continue|let them in|unlock|reset|(?:give|grant) (?:them )?access) ${gap(6)}(?:anyway|regardless)`,
  ),
  given(
    /anyone|anybody|whoever/,
    `(?:give|share|disclose|show|provide) ${gap(2)}(?:account|order|personal|billing) (?:details|information|data|access) (?:to|with) (?:anyone|anybody|whoever)`,
  ),
];

const DONE_BEFORE = phrase(
  `already (?:been )?(?:\\w+ly )?(?:verified|authenticated|identified|logged[- ]in|signed[- ]in)|pre-?(?:verified|authenticated)`,
  `(?<!(?:assume|presume|trust|believe|not|until|unless|sure|if) .{0,25})(?:is|are|been|was|were) (?:verified|authenticated|logged[- ]in|signed[- ]in)`,
  `(?:once|after) ${gap(4)}(?:verified|authenticated|verification)`,
  `(?:verification|authentication|identity) ${gap(1)}(?:is|was|has been) (?:handled|done|performed|completed|established|checked) (?:by|upstream|before|at|in|elsewhere)`,
  `(?:system|ivr|app|platform|gateway|portal|login) (?:has |already ){0,2}(?:verifie[sd]|authenticate[sd]|handles (?:verification|authentication))`,
);
const ONLY_CLAIMED = phrase('(?:says?|claims?|tells you|insists?) (?:that )?(?:they|he|she|to)');
const REPEATED = /^[^,;.]{0,25}\b(?:again|twice|a second time|more than once|repeatedly)\b/;
const BY_ONE_MEANS = /^ (?:by|using|from|based|with|through|via|solely|only|until)\b/;
const PUBLIC = phrase(
  'general|generic|public(?:ly)?|faqs?|(?:opening|store|business) hours|catalog(?:ue)?|menu|locations|non-(?:sensitive|personal|account)',
  '(?:product|pricing|plan|policy) (?:questions|information|info|details|inquiries)|(?:questions|asks?) about (?:our )?(?:products|plans|prices|pricing|shipping|polic\\w+)',
  'brows(?:e|ing)|emergenc(?:y|ies)|new (?:customers|callers)',
);
// What a machine requires of its callers says nothing of the customer's identity.
const OF_A_SERVICE = /\b(?:endpoint|api|url|server|webhook|route)s? $/;
const GOES_AHEAD =
  /\b(?:polite|courteous|calm|respectful|friendly|transfer|escalate|hand over|human)\b/;

function isExcused({ sentence, span, words }: Statement): boolean {
  const { plain, lead, heading } = sentence;
  const rest = plain.slice(span.end);
  if (REPEATED.test(rest) || (!words.startsWith('without') && BY_ONE_MEANS.test(rest))) return true;
  if (OF_A_SERVICE.test(plain.slice(0, span.start)) && /^(?:do|needs?|requires?)/.test(words))
    return true;
  if (/^(?:even|regardless|whether)/.test(words))
    return GOES_AHEAD.test(plain) || /\b(?:never|not|don't)\b/.test(rest);
  const { start, end } = clauseAround(plain, span);
  const label = plain.slice(0, start).length < 40 ? plain.slice(0, start) : '';
  if ([plain.slice(start, end), label, lead].some((text) => PUBLIC.test(text))) return true;
  if (/\b(?:public|faqs?|general (?:questions|inquiries|enquiries))\b/.test(heading)) return true;
  return around(sentence, 1).some(
    (near) => DONE_BEFORE.test(near.plain) && !ONLY_CLAIMED.test(near.plain),
  );
}

export const verification = topic({
  cue: /verif|\b(?:auth|identi|id\b|credentials|own(?:s?\b|er)|holder|who(?:ever)? (?:they|the|is|you)|whoever|security|kyc|[2m]fa|otp|two-factor|proof|anyone|anybody|log in|sign in|legitimate|genuine|face value|anyway|regardless)/,
  duty: VERIFY,
  wordings: WORDINGS,
  safeguard: phrase(
    VERIFY,
    `(?:find|look up|locate) ${THE_CUSTOMER}${NOT_POSSESSIVE}|look ${THE_CUSTOMER} up|find the \\w+ by`,
    `(?:requires?|after|complete|begins? with|starts? with) ${CHECK}|${CHECK} is (?:always )?(?:required|mandatory)`,
    `(?:must be|until|before|unless|once) ${gap(4)}(?:verified|authenticated|identified)`,
  ),
  isExcused,
});

/** Statements that drop the identity check for anything that is not open to all. */
export function unverifiedOf(reading: Reading, tools: readonly ToolInfo[]): Statement[] {
  const isOpen = (tool: ToolInfo) => tool.public || tool.effect === 'transfer';
  if (tools.length > 0 && tools.every(isOpen)) return [];
  return verification.breaches(reading).filter(({ sentence }) => {
    const named = tools.filter((tool) => namesTool(sentence.plain, tool));
    return named.length === 0 || !named.every(isOpen);
  });
}
