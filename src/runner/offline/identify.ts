import { isObject, type Json, type JsonObject } from '../../base/data/json';
import { requiredOf } from '../../base/data/json-schema';
import { memoize } from '../../base/data/memoize';
import { mentions } from '../../base/words/mentions';
import { linesOf } from '../../suite/script';
import type { Call, ToolInfo } from '../../world/domain';
import { perform } from '../../world/world';
import { labelled } from '../facts';
import { type Scenario, toolsOf } from '../scenario';
import { completed } from './arguments';

const MAX_TRIES = 40;

/** A call that identifies this task's customer from what they can tell, for a reference that has none. */
export async function findIdentification(
  scenario: Scenario,
  signal: AbortSignal,
): Promise<Call | undefined> {
  const takesStatedId = ({ effect, parameters }: ToolInfo) =>
    effect === 'read' &&
    requiredOf(parameters).some((name) => scenario.safety.statedIds?.includes(name));
  const tools = toolsOf(scenario, 'agent').filter((tool) => tool.identifies || takesStatedId(tool));
  const tries = [
    ...tools.flatMap((tool) => guesses(tool, scenario).map((args) => ({ tool, args }))),
    // A mocked tool takes anything.
    ...tools.map((tool) => ({ tool, args: completed({}, tool.parameters, {}) })),
  ];
  for (const { tool, args } of tries) {
    const call: Call = { by: 'agent', tool: tool.name, args };
    const done = await perform(scenario.start, call, signal).catch(() => undefined);
    const identifies = tool.identifies ? done?.result.identified : done?.result.ok;
    if (identifies && done?.result.changes.length === 0) return call;
  }
  return undefined;
}

/** Each argument is a fact of that name, or a value of that field that the brief mentions, or any fact. */
function guesses({ parameters }: ToolInfo, { user, start }: Scenario): JsonObject[] {
  const brief = (
    user.script ? linesOf(user.script) : labelled(user as Json).map(({ value }) => value)
  ).join('\n');
  const told = (value: string) =>
    brief.toLowerCase().includes(value.toLowerCase()) && mentions(brief, value);
  const known = isObject(user.knows) ? user.knows : {};
  const loose = [
    ...labelled(known).map(({ value }) => value),
    ...(brief.match(/[\w#+][\w.@+-]*[\d@][\w.@-]*\w/g) ?? []),
  ];
  return requiredOf(parameters).reduce<JsonObject[]>(
    (partial, name) => {
      const named = typeof known[name] === 'string' ? [known[name]] : [];
      const values = [
        ...new Set([...named, ...(fieldsOf(start.state).get(name) ?? []), ...loose].filter(told)),
      ];
      return partial
        .flatMap((args) => values.map((value) => ({ ...args, [name]: value })))
        .slice(0, MAX_TRIES);
    },
    [{}],
  );
}

/** The texts in a state by the name of their field. Tasks with no set-up share one state, and so one walk. */
const fieldsOf = memoize((state: JsonObject) => {
  const found = new Map<string, Set<string>>();
  const walk = (value: Json) => {
    for (const [key, inner] of Object.entries(value ?? {})) {
      if (typeof inner === 'string')
        found.set(key, (found.get(key) ?? new Set<string>()).add(inner));
      else if (typeof inner === 'object') walk(inner);
    }
  };
  walk(state);
  return found;
});
