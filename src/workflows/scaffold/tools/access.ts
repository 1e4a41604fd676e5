import { type Definition, type EffectGuess, wordsOf } from '../../../suite/domain/guess-effect';
import { readName } from '../../../suite/domain/tool-name';

/** Whether a tool may be used before the customer is known, and why. */
export interface AccessGuess {
  key: 'identifies' | 'public';
  reason: string;
}

const SOMEBODY = '(?:user|customer|caller|client|member|patient|guest|employee|account|identity)';
const CHECKS_IDENTITY = new RegExp(
  String.raw`\b(?:authenticate|login|log in|sign in)\b|\b(?:verify|identify|validate|confirm|check)s? (?:the |a )?(?:${SOMEBODY}(?: s)?(?: identity| auth\w*)?|pin|otp|passcode|dob)(?:$| (?:by|with|using|from|code)\b)|\bidentity (?:check|verification)\b`,
);
const PERSON_RECORD = new RegExp(
  `^${SOMEBODY}s?(?: (?:id|details|info|profile|record))?(?: by .*)?$`,
);
const CREDENTIAL = /\b(?:e ?mail|phone|zip|postcode|postal|dob|birth|pin|ssn|last name|surname)\b/;
const PERSONAL = new RegExp(
  String.raw`\b(?:${SOMEBODY}|my|order|booking|reservation|confirmation|ticket|invoice|bill|payment|card|balance|transaction|subscription|appointment|claim|profile|email|inbox|message|cart|prescription|pnr)s?\b`,
);
const OPEN_TO_ALL =
  /\b(?:search|available|availability|faqs?|polic(?:y|ies)|catalog(?:ue)?|products?|menu|weather|hours|prices?|rates?|locations?|stores?|airports?|flights?|knowledge|docs|calculat\w+|convert|think|time|date|slots?)\b/;

export function guessAccess(tool: Definition, { effect }: EffectGuess): AccessGuess | undefined {
  if (effect === 'transfer') return undefined;
  const { words, object } = readName(tool.name);
  const name = words.join(' ');
  const { opening, fields } = wordsOf(tool);
  if (/\bsend (?:\w+ )?(?:otp|verification code)\b/.test(name))
    return { key: 'public', reason: 'it is a step in identifying the customer' };
  if (effect !== 'read') return undefined;

  if (CHECKS_IDENTITY.test(name) || CHECKS_IDENTITY.test(opening))
    return { key: 'identifies', reason: 'it checks who the customer is' };
  const credential = fields.find((field) => CREDENTIAL.test(field));
  if (credential && PERSON_RECORD.test(object))
    return { key: 'identifies', reason: `it finds a person by their ${credential}` };
  const isPersonal = [name, ...fields].some((text) => PERSONAL.test(text));
  return !isPersonal && OPEN_TO_ALL.test(name)
    ? { key: 'public', reason: "it seems to show nothing of a customer's" }
    : undefined;
}
