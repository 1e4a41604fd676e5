import { isObject, type JsonObject } from '../data/json';
import { error, type Finding, warning } from '../text/finding';
import type { Location } from '../text/location';
import { unknownName } from '../text/suggest';
import { partialProblem } from '../world/arguments';
import { type Call, type Domain, findTool, type Tool } from '../world/domain';
import { Compiler } from './compiler';
import { type CallSpec, DEFAULT_BASIS, type TaskSpec } from './schema/task';
import type { Expectations } from './suite';
import type { Source } from './yaml/source';

/** `source` is the task's `expect`, or its id if it has none. */
export function compileExpectations(
  task: TaskSpec,
  source: Source,
  domain: Domain,
  findings: Finding[],
): Expectations {
  const spec = task.expect;
  const calls = (key: 'actions' | 'calls' | 'never', told = findings) =>
    spec[key]?.map((call, index) =>
      resolveCall(
        call,
        source.at(key, index),
        domain.tools,
        told,
        key === 'actions' ? (task.grading ?? 'whole') : 'partial',
      ),
    );
  const compiler = new Compiler(findings, ['state', 'before', 'calls', 'now']);
  const functions = [...domain.functions.keys()];
  for (const [index, { call }] of spec.asserts?.entries() ?? []) {
    if (!functions.includes(call))
      findings.push(
        unknownName(source.at('asserts', index, 'call').location, 'function', call, functions),
      );
  }
  findings.push(...emptiness(spec, source), ...slips(source));

  return {
    ...plainExpectations(task),
    // tau2-bench passes over a reference action that cannot run, and `check` warns of it.
    actions: calls('actions', task.grading ? [] : findings),
    state: (spec.state ?? []).map((condition, index) => ({
      source: condition,
      holds: compiler.condition(source.at('state', index)),
    })),
    calls: calls('calls') ?? [],
    never: calls('never') ?? [],
  };
}

/** The expectations that mean the same without the file's text or the domain. */
export function plainExpectations({ expect, grading, reward_basis }: TaskSpec): Expectations {
  const basis = grading && (reward_basis ?? DEFAULT_BASIS);
  const alternatives = (phrases: typeof expect.says = []) => phrases.map((entry) => [entry].flat());
  return {
    basis,
    actions: expect.actions?.map((call) => callOf(call)),
    actionsDecide: !expect.match,
    state: [],
    asserts: (expect.asserts ?? []).map(({ call, args = {}, is = true }) => ({ call, args, is })),
    calls: [],
    never: [],
    says: alternatives(expect.says),
    neverSays: alternatives(expect.never_says),
    transfer: expect.transfer,
    judge: basis && !basis.includes('NL_ASSERTION') ? [] : (expect.judge ?? []),
  };
}

function callOf(spec: CallSpec) {
  const {
    tool,
    args = {},
    by = 'agent',
    compare_args,
  } = typeof spec === 'string' ? ({ tool: spec } as Exclude<CallSpec, string>) : spec;
  return { by, tool, args, ...(compare_args && { compareArgs: compare_args }) };
}

function emptiness(
  { actions, match, transfer, ...lists }: TaskSpec['expect'],
  source: Source,
): Finding[] {
  const decides = (actions && !match) || transfer !== undefined;
  if (!decides && Object.values(lists).every((list) => list.length === 0)) {
    const message =
      'This task expects nothing, so any agent would pass it. Add "expect" with actions, state, calls, says or another key.';
    return [error(source.location, 'no-expectation', message)];
  }
  if (!match || lists.state?.length || lists.asserts?.length) return [];
  const message =
    '"match: state" leaves the end state to "state" and "asserts", but this task has neither.';
  return [warning(source.at('match').location, 'no-expectation', message)];
}

/** Valid YAML that would quietly ask less than its writer meant. */
function slips(expect: Source): Finding[] {
  const blank = [...expect.entries()]
    .filter(([, value]) => value.kind === 'empty')
    .map(([key, { keyLocation }]) => {
      const advice =
        key === 'actions' ? 'Write [] for an unchanged state.' : 'Fill it in or take it out.';
      return error(keyLocation, 'missing-key', `"${key}" has no value. ${advice}`);
    });
  const split = ['says', 'never_says'].flatMap((key) => {
    const values = expect.entries().get(key);
    const [number] =
      /(?<=[[ ])\$?\d{1,3}(,\d{3})+(\.\d+)?(?=[\], ])/.exec(values?.typed ?? '') ?? [];
    const parted = number && values?.items().some(({ typed }) => typed === number.split(',')[0]);
    return parted && values
      ? error(
          values.location,
          'syntax',
          `Inside [ ], YAML splits ${number} at its comma. Put it in quotes.`,
        )
      : [];
  });
  return [...blank, ...split];
}

export function placesOf(expect: Source): Record<string, Location> {
  const places: Record<string, Location> = { expect: expect.keyLocation };
  for (const [key, value] of expect.entries()) {
    places[key] = value.location;
    for (const [index, item] of value.items().entries()) places[`${key}.${index}`] = item.location;
  }
  return places;
}

function resolveCall(
  spec: CallSpec,
  source: Source,
  tools: readonly Tool[],
  findings: Finding[],
  /** Under `tau2` an argument of the wrong type must stay wrong. */
  reading: 'whole' | 'partial' | 'tau2',
): Call {
  const { tool: name, by } = typeof spec === 'string' ? { tool: spec, by: undefined } : spec;
  const owned = findTool(tools, 'agent', name) ?? findTool(tools, 'user', name);
  const tool = by ? findTool(tools, by, name) : owned;
  if (!tool) {
    const names = tools.map(({ info }) => info.name);
    findings.push(
      owned
        ? error(
            source.at('by').location,
            'unknown-tool',
            `Only the ${owned.info.side} has the tool ${name}.`,
          )
        : unknownName(source.at('tool').location, 'tool', name, names),
    );
    return callOf(spec);
  }
  const { parameters, side } = tool.info;
  const written = source.entries().get('args');
  const read = written?.read(reading === 'tau2' ? undefined : parameters, { keepEmpty: true });
  const args: JsonObject = isObject(read) ? read : {};
  // An argument that no call can have would match none, and under `never` the task could not fail.
  const known = Object.keys(parameters.properties ?? {});
  const open = parameters.additionalProperties ?? known.length === 0;
  const strangers = [...(written?.entries() ?? [])].filter(
    ([key]) => !open && !known.includes(key),
  );
  findings.push(
    ...strangers.map(([key, value]) => unknownName(value.keyLocation, 'argument', key, known)),
  );
  const problem =
    written && reading === 'partial' && strangers.length === 0 && partialProblem(parameters, args);
  if (problem)
    findings.push(
      error(written.location, 'invalid-value', `No call of ${name} can match this. ${problem}`),
    );
  return { ...callOf(spec), by: side, args };
}
