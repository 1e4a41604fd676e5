import { isObject, type JsonObject } from '../data/json';
import { error, type Finding, warning } from '../text/finding';
import type { Location } from '../text/location';
import { unknownName } from '../text/suggest';
import { type Call, findTool, type Tool } from '../world/domain';
import { Compiler } from './compiler';
import type { CallSpec, TaskSpec } from './schema/task';
import type { Expectations } from './suite';
import type { Source } from './yaml/source';

/** `source` is the task's `expect`, or the task itself if it has none. */
export function compileExpectations(
  spec: TaskSpec['expect'],
  source: Source,
  tools: readonly Tool[],
  findings: Finding[],
): Expectations {
  const calls = (key: 'actions' | 'calls' | 'never') =>
    spec[key]?.flatMap((call, index) => resolveCall(call, source.at(key, index), tools, findings));
  const alternatives = (phrases: TaskSpec['expect']['says'] = []) =>
    phrases.map((entry) => [entry].flat());
  const compiler = new Compiler(findings, ['state', 'before', 'calls', 'now']);

  const { actions, match, transfer, ...lists } = spec;
  const decides = (actions && !match) || transfer !== undefined;
  if (!decides && Object.values(lists).every((list) => list.length === 0)) {
    const message =
      'This task expects nothing, so any agent would pass it. Add "expect" with actions, state, calls, says or another key.';
    findings.push(error(source.location, 'no-expectation', message));
  } else if (match && !spec.state?.length) {
    const message =
      '"match: state" leaves the end state to "state", but this task has no conditions there.';
    findings.push(warning(source.at('match').location, 'no-expectation', message));
  }

  return {
    actions: calls('actions'),
    actionsDecide: !match,
    state: (spec.state ?? []).map((condition, index) => ({
      source: condition,
      holds: compiler.condition(source.at('state', index)),
    })),
    calls: calls('calls') ?? [],
    never: calls('never') ?? [],
    says: alternatives(spec.says),
    neverSays: alternatives(spec.never_says),
    transfer,
    judge: spec.judge ?? [],
  };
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
): Call[] {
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
    return [];
  }
  const { parameters, side } = tool.info;
  const written = source.entries().get('args');
  const read = written?.read(parameters);
  const args: JsonObject = isObject(read) ? read : {};
  // A misspelt argument under `never` would match no call, and the task could not fail.
  const known = Object.keys(parameters.properties ?? {});
  const open = parameters.additionalProperties ?? known.length === 0;
  for (const [key, value] of open ? [] : (written?.entries() ?? [])) {
    if (!known.includes(key)) findings.push(unknownName(value.keyLocation, 'argument', key, known));
  }
  return [{ by: side, tool: name, args }];
}
