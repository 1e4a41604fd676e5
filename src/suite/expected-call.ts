import { isObject, type JsonObject } from '../base/data/json';
import { branches, childSchema, type JsonSchema, propertiesOf } from '../base/data/json-schema';
import { error, type Finding } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { messageOf, sentence } from '../base/text/wording';
import { type Call, findTool, type Tool, type ToolInfo } from '../world/domain';
import { partialProblem } from '../world/validator';
import type { CallSpec } from './schema/task';
import type { YamlValue } from './yaml/value';

/**
 * Whether the arguments are all of a call's, or only those that must match. Under `tau2` they are
 * all, and one of the wrong type must stay wrong.
 */
export type ArgumentMatch = 'whole' | 'partial' | 'tau2';

/** A call as it was written, with its defaults. */
export function callOf(spec: CallSpec): Call & { compareArgs?: readonly string[] } {
  const { tool, args = {}, by = 'agent', compare_args } = spelledOut(spec);
  return { by, tool, args, ...(compare_args && { compareArgs: compare_args }) };
}

/** The same, with the side that has the tool, and with arguments of the types that it takes. */
export function resolveCall(
  spec: CallSpec,
  source: YamlValue,
  tools: readonly Tool[],
  reading: ArgumentMatch,
  findings: Finding[],
): Call {
  const { tool: name, by } = spelledOut(spec);
  const tool = by ? findTool(tools, by, name) : ofEitherSide(tools, name);
  if (!tool) {
    findings.push(missingTool(name, source, tools));
    return callOf(spec);
  }
  const { parameters, side } = tool.info;
  const written = source.entries().get('args');
  const read = written?.read(reading === 'tau2' ? undefined : parameters, { keepEmpty: true });
  const args: JsonObject = isObject(read) ? read : {};
  const unknown = written ? unknownArguments(written, parameters, reading === 'partial') : [];
  findings.push(...unknown);
  if (written && reading === 'partial' && unknown.length === 0) {
    const problem = whyUnmatchable(tool.info, args);
    if (problem) findings.push(error(written.location, 'invalid-value', problem));
  }
  return { ...callOf(spec), by: side, args };
}

function spelledOut(spec: CallSpec): Exclude<CallSpec, string> {
  return typeof spec === 'string' ? { tool: spec } : spec;
}

function ofEitherSide(tools: readonly Tool[], name: string): Tool | undefined {
  return findTool(tools, 'agent', name) ?? findTool(tools, 'user', name);
}

function missingTool(name: string, source: YamlValue, tools: readonly Tool[]): Finding {
  const side = ofEitherSide(tools, name)?.info.side;
  if (side)
    return error(
      source.at('by').location,
      'unknown-tool',
      `Only the ${side} has the tool ${name}.`,
    );
  const names = tools.map(({ info }) => info.name);
  return unknownName(source.at('tool').location, 'tool', name, names);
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
  const takesAny = branches(schema).some(
    ({ type, properties = {}, patternProperties, additionalProperties }) =>
      [type ?? 'object'].flat().includes('object') &&
      (patternProperties ?? additionalProperties ?? Object.keys(properties).length === 0),
  );
  return [...written.entries()].flatMap(([key, value]) =>
    takesAny || known.includes(key)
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
