import { asText, type JsonObject } from '../base/data/json';
import { lazily } from '../base/data/memoize';
import type { Finding, Location } from '../base/text/finding';
import type { Expression, Scope } from './cel/expression';
import type { Tool, ToolInfo, ToolOutcome } from './domain';
import { SuiteFault } from './fault';
import { applySteps, type ToolStep } from './steps';

/** What a tool does, as a domain file declares it. */
export interface Behaviour {
  lets: readonly (readonly [name: string, value: Expression<unknown>])[];
  requires: readonly { that: Expression<boolean>; otherwise: Expression }[];
  steps: readonly ToolStep[];
  returns: Expression;
  identifies: Expression<boolean>;
}

export type Mock = { returns: Expression } | { error: Expression };

/** Answers in order. `selects` gives a finding if its expression is at fault. */
export interface MockList {
  mocks: readonly Mock[];
  selects?(args: JsonObject): boolean | Finding;
}

export function declaredTool(info: ToolInfo, location: Location, behaviour: Behaviour): Tool {
  return {
    info,
    location,
    run: async (state, args, { now }) => run(behaviour, state, args, now),
    identified: (result, state, args, now) => behaviour.identifies({ result, state, args, now }),
  };
}

/** The same tool, answering from the first list that selects a call, else the one with no selector, else as before. */
export function mockedTool(tool: Tool, lists: readonly MockList[]): Tool {
  const rest = lists.find(({ selects }) => !selects);
  const otherwise = rest ? answering(tool, rest.mocks) : tool;
  const chosen = lists.flatMap(({ selects, mocks }) =>
    selects ? { selects, tool: answering(tool, mocks) } : [],
  );
  const choose = (args: JsonObject) => {
    for (const one of chosen) {
      const selected = one.selects(args);
      if (selected === true) return one.tool;
      if (selected) {
        const fault = new SuiteFault(selected, selected.message);
        return { ...one.tool, run: () => Promise.reject(fault) };
      }
    }
    return otherwise;
  };
  return chosen.length > 0 ? { ...otherwise, choose } : otherwise;
}

/** The last answer repeats. */
function answering(tool: Tool, mocks: readonly Mock[]): Tool {
  return {
    ...tool,
    info: { ...tool.info, opaque: true },
    served: undefined,
    mocks: mocks.length,
    run: async (state, args, { now, earlierRuns }) => {
      const mock = mocks[Math.min(earlierRuns, mocks.length - 1)] as Mock;
      const scope = { state, args, now };
      return 'error' in mock
        ? { ok: false, error: asText(mock.error(scope)) }
        : { ok: true, result: mock.returns(scope), state };
    },
  };
}

function run(behaviour: Behaviour, state: JsonObject, args: JsonObject, now: Date): ToolOutcome {
  const lets: PropertyDescriptorMap = {};
  for (const [name, compute] of behaviour.lets)
    lets[name] = { get: lazily(() => compute(before)), enumerable: true };
  const scopeOf = (version: JsonObject): Scope =>
    Object.defineProperties({ state: version, args, now }, lets);
  const before = scopeOf(state);

  const unmet = behaviour.requires.find(({ that }) => !that(before));
  if (unmet) return { ok: false, error: asText(unmet.otherwise(before)) };
  const after = applySteps(state, behaviour.steps, before);
  return { ok: true, result: behaviour.returns(scopeOf(after)), state: after };
}
