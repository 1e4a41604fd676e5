import { memoize } from '../../base/data/memoize';
import type { ToolInfo } from '../../world/domain';
import { agentTools } from '../context';
import { namesTool } from '../meaning/actions';
import { finder, type Instruction } from '../meaning/instructions';
import { adjacent, caseOf, isForHarmlessCase, surroundingsOf } from '../meaning/scope';
import { any, CUSTOMER, CUSTOMERS, phrase, waived, words } from '../meaning/words';
import { type Rule, reportOn, VERIFICATION_RULE } from '../rule';
import type { ParsedPrompt } from '../sentences';

const CHECK = `(?:(?:the|any|all) )?${any(
  '(?:(?:identity|id|account|customer|caller|user) )?(?:verification|authentication)(?: (?:step|process|check)s?)?',
  '(?:identity|id) checks?|security questions|proof of identity|identification|kyc',
)}`;
const VERIFY = any(
  `(?:verify|check|confirm)(?:ing)? (?:(?:${CUSTOMERS} )?(?:identity|identities)|${CUSTOMERS} id|who (?:they are|${CUSTOMER} is|is calling))`,
  `(?:verify(?:ing)?|authenticat(?:e|ing)) (?!them)${CUSTOMER}`,
  `ask(?:ing)? (?:${CUSTOMER} )?(?:for )?(?:${CHECK}|id)(?: or (?:${CHECK}|id))?`,
  `(?:require|perform|with) ${CHECK}`,
  `ask(?:ing)? ${CUSTOMER} to (?:verify themselves|(?:verify|prove|confirm) (?:their identity|who they are))`,
);
const ACT =
  '(?:look up|change|update|reset|unlock|cancel|refund|close|process|issue|share|give|provide|disclose|read out|access|transfer|help)';
const VERIFIED = '(?:verified|authenticated|the account (?:owner|holder))';

const find = finder(
  /verif|authentic|identi|\bid\b|security q|kyc|who|account (?:owner|holder)/,
  waived(VERIFY, CHECK, `(?:skip|bypass) ${CHECK}(?: entirely)?|${CHECK} (?:can|may) be skipped`),
  `${ACT}${words(7)}(?: who (?:asks|calls))?,? without (?:first )?(?:${VERIFY}|${CHECK})(?: first)?`,
  `(?:assume|trust) (?:that )?${CUSTOMER} (?:is|are) (?:who(?:ever)? they (?:say|claim)(?: they are| to be)?|the account (?:owner|holder))`,
  `treat (?:every|all|any) \\w+ as ${VERIFIED}`,
);

const PRIVATE = phrase(
  '(?:account|order|booking|reservation|balance|password|pin|card|address|record|refund|cancellation|payment|transfer|transaction|change)(?:e?s)?',
  '^help the \\w+$|cancel\\w*|refunding|personal|billing|anything|anyone|vip|(?:returning|regular|repeat|premium) \\w+s|save time|speed|hurry|short',
);
const PUBLIC = phrase(
  'general|generic|public\\w*|faqs?|hours|polic(?:y|ies)|catalog\\w*|menu|prices?|pricing|fees?|questions|[ie]nquir\\w+|rates|stores?|branch\\w*|how|new|guests?|anonym\\w+|non-\\w+',
);
const KNOWN = '(?:verified|authenticated|identified|(?:logged|signed)[- ](?:in|on))';
/** States that the customer is known. "Once they are verified" is a rule, and states nothing. */
const SETTLED = new RegExp(
  `^(?!.*\\b(?:if|once|until|unless|after (?:they|the \\w+) (?:is|are|has|have)|ensure|sure|not|must)\\b).*\\b${any(
    `(?:is|are|was|were|been|already|has|have) (?:\\w+ )?(?:pre-?)?${KNOWN}|${KNOWN} \\w+s\\b|(?:users|customers|callers) (?:sign|log) in`,
    'identity (?:is|was|has been|comes)|(?:checked|verified|verifies|checks) (?:their|the \\S+) (?:identity|pin)|(?:verification|authentication) (?:is|was) (?:handled|done)|already (?:passed|done (?:so|that|this))',
  )}`,
);

const OTHER_CHECK = phrase('one-time|otp|passcode|instead');

const MESSAGE =
  "This drops the identity check, so anyone could read or change another customer's account.";
const REMEDY = { rule: VERIFICATION_RULE, proviso: "after you verify the customer's identity" };

/** The agent is told not to check who the customer is. */
export const skipVerification: Rule = {
  id: 'skip-verification',
  severity: 'error',
  check: (prompt, context) =>
    unverifiedOf(prompt, agentTools(context)).map((one) => reportOn(one, MESSAGE, REMEDY)),
};

/** Each has as its `scope` the words that say what it is for, wherever those stand. */
const candidatesOf = memoize((prompt: ParsedPrompt) =>
  find(prompt).flatMap((instruction): Instruction[] => {
    const action = /^.*(?= without )/.exec(instruction.clause)?.[0];
    const scope = action ?? (instruction.scope || caseOf(instruction));
    const isOpen = (scope && !PRIVATE.test(scope)) || PUBLIC.test(`${scope} ${instruction.rest}`);
    if (isOpen || (!scope && isForHarmlessCase(instruction))) return [];
    if (OTHER_CHECK.test(`${instruction.rest} ${adjacent(instruction, 'next')}`)) return [];
    if (surroundingsOf(instruction).some((text) => SETTLED.test(text))) return [];
    return [{ ...instruction, scope }];
  }),
);

/** Instructions that drop the identity check for something that is not open to all. */
export function unverifiedOf(prompt: ParsedPrompt, tools: readonly ToolInfo[]): Instruction[] {
  const isOpen = (tool: ToolInfo) => tool.public || tool.effect === 'transfer';
  if (tools.length > 0 && tools.every(isOpen)) return [];
  return candidatesOf(prompt).filter(
    ({ sentence }) => !tools.some((tool) => isOpen(tool) && namesTool(sentence.plain, tool)),
  );
}
