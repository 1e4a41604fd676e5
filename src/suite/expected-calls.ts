// How a task describes a call: by its tool, some of its arguments, and a condition on them.

import { covers } from '../base/data/diff';
import { isObject, type JsonObject, type Path, showPath } from '../base/data/json';
import { branches, childSchema, type JsonSchema, propertiesOf } from '../base/data/json-schema';
import { error, type Finding, warning } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { messageOf, sentence } from '../base/text/wording';
import { bare } from '../world/cel/expression';
import { type Domain, findTool, type ToolInfo } from '../world/domain';
import { findingOf } from '../world/fault';
import { argumentProblem, partialProblem } from '../world/validator';
import { Compiler } from './compiler';
import type { CallSpec } from './schema/task';
import type { ExpectedCall, Where } from './suite';
import type { YamlValue } from './yaml/value';

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
/** `args.address.zip`, without a method that is called on it. */
const ARGUMENT_PATH = /(?<![\w.])args((?:\.\??\w+\b(?!\s*\())+)/g;

/**
 * Whether the arguments are all of a call's, or only those that must match. Under `tau2` they are
 * all, and one of the wrong type must stay wrong.
 */
export type ArgumentMatch = 'whole' | 'partial' | 'tau2';

/** A call as it was written, with its defaults. */
export function callOf(spec: CallSpec): ExpectedCall {
  if (typeof spec === 'string') return callOf({ tool: spec });
  const { tool, args = {}, by = 'agent', compare_args } = spec;
  return { by, tool, args, ...(compare_args && { compareArgs: compare_args }) };
}

/** The same, with the side that has the tool, and with arguments of the types that it takes. */
export function resolveCall(
  spec: CallSpec,
  yaml: YamlValue,
  { tools, compare }: Domain,
  match: ArgumentMatch,
  findings: Finding[],
): ExpectedCall {
  const call = callOf(spec);
  const written = yaml.get('args');
  const isPartial = match === 'partial';
  if (written && isPartial)
    findings.push(...ignored(written, ['calls', call.tool], compare.ignore));
  const ofEitherSide = findTool(tools, 'agent', call.tool) ?? findTool(tools, 'user', call.tool);
  if (!ofEitherSide) {
    const names = tools.map(({ info }) => info.name);
    findings.push(unknownName(yaml.at('tool').location, 'tool', call.tool, names));
    return call;
  }
  const tool =
    typeof spec === 'object' && spec.by ? findTool(tools, spec.by, call.tool) : ofEitherSide;
  if (!tool) {
    const message = `Only the ${ofEitherSide.info.side} has the tool ${call.tool}.`;
    findings.push(error(yaml.at('by').location, 'unknown-tool', message));
    return call;
  }
  return { ...call, by: tool.info.side, ...readArguments(yaml, tool.info, match, findings) };
}

/** The `args` and `where` of an expected call or a mock. */
export function readArguments(
  yaml: YamlValue,
  tool: ToolInfo,
  match: ArgumentMatch,
  findings: Finding[],
): Pick<ExpectedCall, 'args' | 'where'> {
  const isPartial = match === 'partial';
  const [written, condition] = [yaml.get('args'), isPartial ? yaml.get('where') : undefined];
  const read = written?.read(match === 'tau2' ? undefined : tool.parameters, { keepEmpty: true });
  const args = isObject(read) ? read : {};
  const unknown = written ? unknownArguments(written, tool.parameters, isPartial) : [];
  findings.push(...unknown);
  const given = written ?? condition;
  const problem = given && isPartial && unknown.length === 0 && whyUnmatchable(tool, args);
  if (problem) findings.push(error(given.location, 'invalid-value', problem));
  return { args, ...(condition && { where: compileWhere(condition, tool.parameters, findings) }) };
}

/** A call that lacks what the condition reads, or has it in a wrong form, does not meet it. */
function compileWhere(yaml: YamlValue, parameters: JsonSchema, findings: Finding[]): Where {
  if (yaml.kind === 'empty')
    findings.push(error(yaml.keyLocation, 'missing-key', '"where" has no value.'));
  const holds = new Compiler(findings, ['args']).condition(yaml);
  const source = bare(yaml.text).trim();
  const paths = [...source.replace(QUOTED, '').matchAll(ARGUMENT_PATH)].map(
    ([, path = '']) => path.match(/\w+/g) ?? [],
  );
  findings.push(...paths.flatMap((path) => unknownInPath(yaml, path, parameters)));
  const isCallsFault = (args: JsonObject, { message }: Finding) => {
    const [, lacking] = /No such key: (\w+)/.exec(message) ?? [];
    const isArgument = (key: string) =>
      paths.flat().includes(key) || JSON.stringify(parameters).includes(`"${key}":`);
    if (lacking && isArgument(lacking)) return true;
    const readsNull = paths.some(([name = '']) => args[name] === null);
    return readsNull || argumentProblem(parameters, args) !== undefined;
  };
  const test = (args: JsonObject) => {
    try {
      return holds({ args });
    } catch (thrown) {
      const finding = findingOf(thrown);
      return isCallsFault(args, finding) ? false : finding;
    }
  };
  return { source, test };
}

function unknownInPath(
  yaml: YamlValue,
  [key, ...rest]: readonly string[],
  schema: JsonSchema | undefined,
): Finding[] {
  if (key === undefined) return [];
  const known = [...propertiesOf(schema).keys()];
  if (takesAnyKey(schema) || known.includes(key))
    return unknownInPath(yaml, rest, childSchema(schema, key));
  const { fix: _, ...finding } = unknownName(yaml.location, 'argument', key, known);
  return [finding];
}

function takesAnyKey(schema: JsonSchema | undefined): boolean {
  return branches(schema).some(
    ({ type, properties = {}, patternProperties, additionalProperties }) =>
      [type ?? 'object'].flat().includes('object') &&
      (patternProperties ?? additionalProperties ?? Object.keys(properties).length === 0),
  );
}

/** An argument that no call can have would match none, and under `never` the task could not fail. */
function unknownArguments(
  written: YamlValue,
  schema: JsonSchema | undefined,
  deep: boolean,
): Finding[] {
  const within = (value: YamlValue, key: string | number) =>
    deep ? unknownArguments(value, childSchema(schema, key), deep) : [];
  if (written.kind === 'list') return written.items().flatMap(within);
  const known = [...propertiesOf(schema).keys()];
  return [...written.entries()].flatMap(([key, value]) =>
    takesAnyKey(schema) || known.includes(key)
      ? within(value, key)
      : unknownName(value.keyLocation, 'argument', key, known),
  );
}

function whyUnmatchable({ name, parameters }: ToolInfo, args: JsonObject): string | undefined {
  try {
    const problem = partialProblem(parameters, args);
    return problem && `No call of ${name} can match this. ${problem}`;
  } catch (thrown) {
    return sentence(`The arguments of ${name} cannot be checked: ${messageOf(thrown)}`);
  }
}

/** Values that a task asks for, and that the domain keeps from being compared. */
function ignored(value: YamlValue, path: Path, patterns: readonly Path[]): Finding[] {
  return value.children().flatMap(([key, child]) => {
    if (!covers(patterns, [...path, key])) return ignored(child, [...path, key], patterns);
    const message = `"${showPath([...path.slice(2), key])}" is under compare.ignore, so any value matches here.`;
    return warning(child.keyLocation, 'invalid-value', message);
  });
}
