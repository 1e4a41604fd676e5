// What a generated task may expect, so that an agent which is right does not fail it.

import { child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { completed } from '../../runner/offline/arguments';
import { nameInWords } from '../../suite/domain/tool-words';
import { isIdentifier } from './sample-by-name';
import { formsOf, refusalOf } from './sample-by-schema';
import type { ProposedTool } from './tools';

type ShownCall = Pick<ProposedTool, 'name' | 'args'>;

/** A number of one digit is left out, since it is as often written as a word. */
const AMOUNT = /^(?!\d$)\p{Sc}?\d+(?:[.,]\d+)*[%\p{Sc}]?$/u;

const CODE = /^#?(?=.*\d)(?=.*[A-Z])[A-Z\d][A-Z\d_-]{3,}$/;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const EXACT_FORMATS = ['date', 'email', 'uuid'];
/** Named as codes are, but written in several ways, or made up by the agent. */
const LOOSE_CODE =
  /\b(?:phone|mobile|telephone|(?:flight|card) (?:number|no)|(?:request|idempotency|correlation) \w+)\b|^(?:payment )?reference$/;

/** Whether a value that the agent is to say has one spelling. Any other is for the judge. */
export function isExactValue(value: string): boolean {
  return isCodeOrEmail(value) || AMOUNT.test(value);
}

/** A code or an email address, which has one spelling. */
function isCodeOrEmail(text: string): boolean {
  return CODE.test(text) || EMAIL.test(text);
}

/** The arguments that can be written in one way only. No generated task compares any other. */
export function exactArguments(args: JsonObject, root: JsonObject): JsonObject {
  function isExact(name: string, value: Json, schema: Json | undefined): boolean {
    const [form = {}] = formsOf(schema);
    if (isObject(value))
      return Object.entries(value).every(([key, inner]) =>
        isExact(key, inner, child(form.properties, key)),
      );
    // A list must match whole, so its order and the optional fields of its records would count.
    if (isList(value))
      return (
        value.length <= 1 &&
        value.every((item) => !isObject(item) && isExact(name, item, form.items))
      );
    if (form.enum !== undefined || form.const !== undefined) return true;
    if (typeof value !== 'string' && ![form.type].flat().includes('string')) return true;
    if (LOOSE_CODE.test(nameInWords(name))) return false;
    const text = String(value);
    return (
      EXACT_FORMATS.includes(String(form.format)) ||
      isCodeOrEmail(text) ||
      (isIdentifier(name) && !/\s/.test(text))
    );
  }
  const [{ properties } = {}] = formsOf(root);
  return Object.fromEntries(
    Object.entries(args).filter(([name, value]) => isExact(name, value, child(properties, name))),
  );
}

/** Whether the offline stand-in makes a valid call of the arguments that are `given` and the facts that are `known`. */
export function canFillIn(
  { parameters }: ProposedTool,
  given: JsonObject = {},
  known: JsonObject = {},
): boolean {
  // A task's "knows" is read as text.
  const asRead: JsonObject = JSON.parse(JSON.stringify(known), (_, value) =>
    typeof value === 'object' ? value : String(value),
  );
  return !refusalOf(parameters, completed(given, parameters, asRead));
}

/** Demands that one of `tried` is attempted. The reference shows the stand-in how, and is not compared. */
export function solvedBy(reference: readonly ShownCall[], tried: readonly ShownCall[]): JsonObject {
  const isTried = tried.map(({ name }) => `call.tool == "${name}"`).join(' || ');
  return {
    actions: reference.map(({ name, args }) => ({ tool: name, args })),
    match: 'state',
    state: [`calls.exists(call, ${isTried})`],
  };
}

/**
 * The call that is expected, with the required arguments that only the customer can decide: which
 * record, which day and how much. A category, a switch or a total may be the agent's to work out.
 */
export function expectedCall({ name, facts, parameters }: ProposedTool): Json {
  const [{ properties, required = [] } = {}] = formsOf(parameters);
  const isTheirs = ([key, value]: [string, Json]) => {
    const [{ format, description = '' } = {}] = formsOf(child(properties, key));
    const words = nameInWords(key);
    if (!required.includes(key) || /^(?:from|sender)\b/.test(words)) return false;
    if (/\b(?:amount|quantity)$/.test(words))
      return !/cents|pence|minor|smallest/i.test(`${words} ${description}`);
    return isIdentifier(key) || format === 'date' || isCodeOrEmail(String(value));
  };
  const compared = Object.entries(exactArguments(facts, parameters)).filter(isTheirs);
  return compared.length > 0 ? { tool: name, args: Object.fromEntries(compared) } : name;
}
