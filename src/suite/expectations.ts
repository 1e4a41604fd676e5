import { covers } from '../base/data/diff';
import { isObject, type JsonObject, type Path, showPath } from '../base/data/json';
import { branches, childSchema, type JsonSchema, propertiesOf } from '../base/data/json-schema';
import { error, type Finding, type Location, warning } from '../base/text/finding';
import { unknownName } from '../base/text/suggest';
import { messageOf, sentence } from '../base/text/wording';
import { type Call, type Domain, findTool, type ToolInfo } from '../world/domain';
import { partialProblem } from '../world/validator';
import { Compiler } from './compiler';
import { CONVERSATION_NAMES } from './load-rules';
import { type CallSpec, DEFAULT_BASIS, type TaskSpec } from './schema/task';
import type { Expectations, ExpectedCall } from './suite';
import { RUNS_ON } from './yaml/traps';
import { unknownNames } from './yaml/validate';
import type { YamlValue } from './yaml/value';

/**
 * Whether the arguments are all of a call's, or only those that must match. Under `tau2` they are
 * all, and one of the wrong type must stay wrong.
 */
type ArgumentMatch = 'whole' | 'partial' | 'tau2';

/** `yaml` is the task's `expect`, or its id if it has none. */
export function compileExpectations(
  task: TaskSpec,
  yaml: YamlValue,
  domain: Domain,
  findings: Finding[],
): Expectations {
  const spec = task.expect;
  const calls = (key: 'actions' | 'calls' | 'never', match: ArgumentMatch, told = findings) =>
    spec[key]?.map((call, index) => resolveCall(call, yaml.at(key, index), domain, match, told));
  const compiler = new Compiler(findings, CONVERSATION_NAMES);
  const asserted = spec.asserts?.map((_, index) => yaml.at('asserts', index, 'call')) ?? [];
  findings.push(...unknownNames(asserted, 'function', [...domain.functions.keys()]));
  findings.push(...emptiness(spec, yaml), ...slips(yaml));

  return {
    ...plainExpectations(task),
    // tau2-bench passes over a reference action that cannot run, and `check` warns of it.
    actions: task.grading ? calls('actions', 'tau2', []) : calls('actions', 'whole'),
    state: (spec.state ?? []).map((condition, index) => ({
      source: condition,
      holds: compiler.condition(yaml.at('state', index)),
    })),
    calls: calls('calls', 'partial') ?? [],
    never: calls('never', 'partial') ?? [],
  };
}

/** The expectations that mean the same without the file's text or the domain. */
export function plainExpectations({ expect, grading, reward_basis }: TaskSpec): Expectations {
  const basis = grading && (reward_basis ?? DEFAULT_BASIS);
  const alternatives = (phrases: typeof expect.says = []) => phrases.map((entry) => [entry].flat());
  return {
    basis,
    actions: expect.actions?.map(callOf),
    actionsDecide: !expect.match,
    state: [],
    asserts: (expect.asserts ?? []).map(({ call, args = {}, is = true }) => ({ call, args, is })),
    calls: [],
    never: [],
    says: alternatives(expect.says),
    neverSays: alternatives(expect.never_says),
    transfer: expect.transfer,
    keeps: expect.keeps ?? [],
    onlyKeeps: Object.keys(expect).join() === 'keeps',
    judge: basis && !basis.includes('NL_ASSERTION') ? [] : (expect.judge ?? []),
  };
}

/** Values that a task asks for, and that the domain keeps from being compared. */
function ignored(value: YamlValue, path: Path, patterns: readonly Path[]): Finding[] {
  return value.children().flatMap(([key, child]) => {
    if (!covers(patterns, [...path, key])) return ignored(child, [...path, key], patterns);
    const message = `"${showPath([...path.slice(2), key])}" is under compare.ignore, so any value matches here.`;
    return warning(child.keyLocation, 'invalid-value', message);
  });
}

function emptiness(spec: TaskSpec['expect'], yaml: YamlValue): Finding[] {
  const { actions, match, transfer, ...lists } = spec;
  const decides = (actions && !match) || transfer !== undefined;
  if (!decides && Object.values(lists).every((list) => list.length === 0)) {
    const message =
      'This task expects nothing, so any agent would pass it. Add "expect" with actions, state, calls, says or another key.';
    return [error(yaml.location, 'no-expectation', message)];
  }
  if (!match || lists.state?.length || lists.asserts?.length) return [];
  const message =
    '"match: state" leaves the end state to "state" and "asserts", but this task has neither.';
  return [warning(yaml.at('match').location, 'no-expectation', message)];
}

/** Valid YAML that would quietly ask less than its writer meant. */
function slips(expect: YamlValue): Finding[] {
  return [...expect.entries()].flatMap(([key, value]) => {
    const { kind, typed, location } = value;
    if (kind === 'empty') {
      const advice =
        key === 'actions' ? 'Write [] for an unchanged state.' : 'Fill it in or take it out.';
      return error(value.keyLocation, 'missing-key', `"${key}" has no value. ${advice}`);
    }
    // A lone value stands for a list, so the entries below it would be joined to it.
    if (kind === 'scalar' && /^[^"'|>]/.test(typed) && typed.match(RUNS_ON)) {
      const message =
        'YAML joins these lines into one entry. Give the first a line and a dash of its own, or put the whole text in quotes.';
      return error(location, 'syntax', message);
    }
    if (key !== 'says' && key !== 'never_says') return [];
    const [number] = /(?<=[[ ])\$?\d{1,3}(,\d{3})+(\.\d+)?(?=[\], ])/.exec(typed) ?? [];
    const isSplit = number && value.items().some((item) => item.typed === number.split(',')[0]);
    const message = `Inside [ ], YAML splits ${number} at its comma. Put it in quotes.`;
    return isSplit ? error(location, 'syntax', message) : [];
  });
}

export function placesOf(expect: YamlValue): Record<string, Location> {
  const places: Record<string, Location> = { expect: expect.keyLocation };
  for (const [key, value] of expect.entries()) {
    places[key] = value.location;
    for (const [index, item] of value.items().entries()) places[`${key}.${index}`] = item.location;
  }
  return places;
}

/** A call as it was written, with its defaults. */
export function callOf(spec: CallSpec): ExpectedCall {
  if (typeof spec === 'string') return callOf({ tool: spec });
  const { tool, args = {}, by = 'agent', compare_args } = spec;
  return { by, tool, args, ...(compare_args && { compareArgs: compare_args }) };
}

/** The same, with the side that has the tool, and with arguments of the types that it takes. */
function resolveCall(
  spec: CallSpec,
  yaml: YamlValue,
  { tools, compare }: Domain,
  match: ArgumentMatch,
  findings: Finding[],
): Call {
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
  const { parameters, side } = tool.info;
  if (!written) return { ...call, by: side };
  const read = written.read(match === 'tau2' ? undefined : parameters, { keepEmpty: true });
  const args = isObject(read) ? read : {};
  const unknown = unknownArguments(written, parameters, isPartial);
  findings.push(...unknown);
  const problem = isPartial && unknown.length === 0 && whyUnmatchable(tool.info, args);
  if (problem) findings.push(error(written.location, 'invalid-value', problem));
  return { ...call, by: side, args };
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
  const takesAnyKey = branches(schema).some(
    ({ type, properties = {}, patternProperties, additionalProperties }) =>
      [type ?? 'object'].flat().includes('object') &&
      (patternProperties ?? additionalProperties ?? Object.keys(properties).length === 0),
  );
  return [...written.entries()].flatMap(([key, value]) =>
    takesAnyKey || known.includes(key)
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
