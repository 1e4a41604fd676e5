import { asText, child, isList, isObject, type Json } from '../../base/data/json';
import { listOf } from '../../base/text/wording';
import { mentions } from '../../base/words/mentions';
import { exactArguments, isCodeOrEmail } from './exact';
import { canFillIn, solvedBy } from './reference';
import type { ProposedTool } from './tools';

/** A number of one digit is left out, since it is as often written as a word. */
const AMOUNT = /^(?!\d$)\p{Sc}?\d+(?:[.,]\d+)*[%\p{Sc}]?$/u;
const LONG_NUMBER = /^\d{6,}$/;

/**
 * A draft's `expect`, with only exact values left to be compared to the letter. Wording goes to the
 * judge. What is malformed stays as it is, for `check` to name.
 */
export function fairExpectations(
  expect: Json,
  user: Json | undefined,
  tools: readonly ProposedTool[],
): Json {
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

function toolOf(call: Json, tools: readonly ProposedTool[]): ProposedTool | undefined {
  return tools.find(({ name }) => name === child(call, 'tool'));
}

/** Gives `call` itself if it has nothing to leave out. */
function withExactArguments(call: Json, tools: readonly ProposedTool[]): Json {
  if (!isObject(call) || !isObject(call.args)) return call;
  const tool = toolOf(call, tools);
  if (!tool) return call;
  const args = exactArguments(call.args, tool.parameters);
  const { length } = Object.keys(args);
  if (length === Object.keys(call.args).length) return call;
  return length > 0 ? { ...call, args } : tool.name;
}
