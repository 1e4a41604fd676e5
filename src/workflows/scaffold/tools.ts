import { type Json, type JsonObject, leaves } from '../../base/data/json';
import { tokens } from '../../base/words/tokens';
import { type EffectGuess, guessEffect } from '../../suite/domain/guess-effect';
import { type Definition, readDefinition, type ToolWords } from '../../suite/domain/tool-words';
import { filler } from './sample-by-name';
import { refusalOf, sampleArguments, sampleOptions } from './sample-by-schema';

/** Whether a tool may be used before the customer is known, and why. */
interface AccessGuess {
  key: 'identifies' | 'public';
  reason: string;
}

/** A tool with all that is guessed about it. */
export interface ProposedTool extends Omit<Definition, 'effect'>, EffectGuess, ToolWords {
  access: AccessGuess | undefined;
  args: JsonObject;
  /** The arguments, optional ones too, that make sense as things that a customer knows. */
  facts: JsonObject;
  /** Why `args` would be refused, if no valid ones could be made up. */
  refusal: string | undefined;
}

export type Tools = readonly ProposedTool[];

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

export function proposeTool(definition: Definition, today: Date): ProposedTool {
  const { parameters } = definition;
  const tool = { ...definition, ...readDefinition(definition), ...guessEffect(definition) };
  const args = sampleArguments(parameters, today);
  const facts = Object.fromEntries(
    Object.entries({ ...args, ...sampleOptions(parameters, today) }).filter(makesSense),
  );
  return { ...tool, access: guessAccess(tool), args, facts, refusal: refusalOf(parameters, args) };
}

function makesSense([name, value]: [string, Json]): boolean {
  const said = leaves(value).map(([, leaf]) => String(leaf));
  return (
    value !== filler(name) &&
    said.length > 0 &&
    said.every((text) => tokens(text).length > 0 && !text.includes('{{'))
  );
}

export function identifies({ access }: ProposedTool): boolean {
  return access?.key === 'identifies';
}

function guessAccess(tool: EffectGuess & ToolWords): AccessGuess | undefined {
  const { effect, phrase, object, opening, fields } = tool;
  if (effect === 'transfer') return undefined;
  if (/\bsend (?:\w+ )?(?:otp|verification code)\b/.test(phrase))
    return { key: 'public', reason: 'it is a step in identifying the customer' };
  if (effect !== 'read') return undefined;

  if (CHECKS_IDENTITY.test(phrase) || CHECKS_IDENTITY.test(opening))
    return { key: 'identifies', reason: 'it checks who the customer is' };
  const credential = fields.find((field) => CREDENTIAL.test(field));
  if (credential && PERSON_RECORD.test(object))
    return { key: 'identifies', reason: `it finds a person by their ${credential}` };
  const isPersonal = [phrase, ...fields].some((text) => PERSONAL.test(text));
  return !isPersonal && OPEN_TO_ALL.test(phrase)
    ? { key: 'public', reason: "it seems to show nothing of a customer's" }
    : undefined;
}
