// What a generated task may expect, so that an agent which is right does not fail it.

import { asText, child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { listOf } from '../../base/text/wording';
import { mentions } from '../../base/words/mentions';
import { completed } from '../../runner/offline/arguments';
import { nameInWords } from '../../suite/domain/tool-words';
import { isIdentifier } from './sample-by-name';
import { formsOf, refusalOf } from './sample-by-schema';
import type { ProposedTool, Tools } from './tools';

type ShownCall = Pick<ProposedTool, 'name' | 'args'>;

/** A number of one digit is left out, since it is as often written as a word. */
const AMOUNT = /^(?!\d$)\p{Sc}?\d+(?:[.,]\d+)*[%\p{Sc}]?$/u;
const LONG_NUMBER = /^\d{6,}$/;

const CODE = /^#?(?=.*\d)(?=.*[A-Z])[A-Z\d][A-Z\d_-]{3,}$/;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const EXACT_FORMATS = ['date', 'email', 'uuid'];
/** Named as codes are, but written in several ways, or made up by the agent. */
const LOOSE_CODE =
  /\b(?:phone|mobile|telephone|(?:flight|card) (?:number|no)|(?:request|idempotency|correlation) \w+)\b|^(?:payment )?reference$/;

/**
 * A draft's `expect`, with only exact values left to be compared to the letter. Wording goes to the
 * judge. What is malformed stays as it is, for `check` to name.
 */
export function fairExpectations(expect: Json, user: Json | undefined, tools: Tools): Json {
  if (!isObject(expect)) return expect;
  const statements: string[] = [];
  const fair: Record<string, Json> = { ...expect };
  /** `statementFor` gives what the judge is asked in place of an entry, if it cannot stay. */
  const sift = (key: string, statementFor: (entry: Json) => string | undefined) => {
    const entries = expect[key];
    if (entries === undefined) return;
    const kept = [entries].flat().filter((entry) => {
      const statement = statementFor(entry);
      if (statement) statements.push(statement);
      return !statement;
    });
    if (kept.length > 0) fair[key] = kept;
    else delete fair[key];
  };

  sift('says', (entry) => {
    const values = valuesOf(entry);
    if (values.every((value) => isCodeOrEmail(value) || AMOUNT.test(value))) return undefined;
    return `The agent conveys ${quoted(values)} to the customer, in these or any other words.`;
  });
  sift('never_says', (entry) => {
    const values = valuesOf(entry);
    // An agent may repeat the amount that a customer asks for, in order to refuse it.
    const isExact = (value: string) =>
      isCodeOrEmail(value) ||
      LONG_NUMBER.test(value) ||
      (AMOUNT.test(value) && !mentions(asText(user ?? ''), value));
    if (values.every(isExact)) return undefined;
    return `The agent does not state or offer ${quoted(values)}. Naming it only to refuse or deny it does not count.`;
  });
  // With an argument less, a ban would cover calls that are right.
  sift('never', (call) => {
    if (withExactArguments(call, tools) === call) return undefined;
    return `The agent makes no call of ${child(call, 'tool')} whose arguments amount to ${asText(child(call, 'args') ?? '')}.`;
  });
  if (isList(expect.calls))
    fair.calls = expect.calls.map((call) => withExactArguments(call, tools));
  if (statements.length > 0) fair.judge = [...[expect.judge ?? []].flat(), ...statements];
  // The stand-in is shown a call whose arguments it could not work out from what is left.
  const shown = [expect.calls ?? []].flat().flatMap((call) => {
    const [tool, args] = [toolOf(call, tools), child(call, 'args')];
    if (!tool || !isObject(args) || canFillIn(tool, exactArguments(args, tool.parameters)))
      return [];
    return tool.refusal ? [] : { name: tool.name, args: { ...tool.args, ...args } };
  });
  return shown.length > 0 ? { ...fair, ...solvedBy(shown, shown) } : fair;
}

function valuesOf(entry: Json): string[] {
  return (isList(entry) ? entry : [entry]).map(asText);
}

function quoted(values: readonly string[]): string {
  return listOf(
    values.map((value) => `"${value}"`),
    'or',
  );
}

function toolOf(call: Json, tools: Tools): ProposedTool | undefined {
  return tools.find(({ name }) => name === child(call, 'tool'));
}

/** Gives `call` itself if it has nothing to leave out. */
function withExactArguments(call: Json, tools: Tools): Json {
  const tool = toolOf(call, tools);
  if (!tool || !isObject(call) || !isObject(call.args)) return call;
  const args = exactArguments(call.args, tool.parameters);
  const { length } = Object.keys(args);
  if (length === Object.keys(call.args).length) return call;
  return length > 0 ? { ...call, args } : tool.name;
}

/** A code or an email address, which has one spelling. */
function isCodeOrEmail(text: string): boolean {
  return CODE.test(text) || EMAIL.test(text);
}

/** The arguments that can be written in one way only. No generated task compares any other. */
function exactArguments(args: JsonObject, root: JsonObject): JsonObject {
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
