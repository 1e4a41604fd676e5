// A drafter's own examples, run on the world, so that its word is not taken for what they do.

import { child, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import type { Result } from '../../events/events';
import { traitsOf } from '../../grading/violations';
import { type Call, findTool } from '../../world/domain';
import { findingOf } from '../../world/fault';
import { perform, type World } from '../../world/world';

const MAX_CALLS = 60;
const MAX_OTHER_RECORDS = 20;

export function callsIn(written: Json | undefined): Call[] {
  return (isList(written) ? written : []).slice(0, MAX_CALLS).map((call) => {
    const args = child(call, 'args');
    const tool = String(child(call, 'tool') ?? call);
    return { by: 'agent', tool, args: isObject(args) ? args : {} };
  });
}

/** Makes the calls in order, up to one whose tool throws. That one's message is the `fault`. */
export async function tryCalls(start: World, calls: readonly Call[]) {
  const events: Result[] = [];
  let world = start;
  try {
    for (const call of calls) {
      const done = await perform(world, call, new AbortController().signal);
      const traits = traitsOf(findTool(world.tools, call.by, call.tool)?.info);
      events.push({ type: 'result', id: '', ...done.result, ...traits });
      world = done.world;
    }
    return { events, world };
  } catch (thrown) {
    return { events, world, fault: findingOf(thrown).message };
  }
}

/** The call as an agent may also make it: without an argument, with a value that is unknown, or on another record. */
export function variationsOf(call: Call, state: JsonObject): Call[] {
  const others = (value: Json): Json[] => {
    if (isList(value)) return value.slice(0, 1).flatMap((item) => others(item).map((one) => [one]));
    if (isObject(value)) return variants(value);
    return typeof value === 'string' ? ['unknown', ...keysBeside(value, state)] : [];
  };
  const variants = (args: JsonObject): JsonObject[] =>
    Object.entries(args).flatMap(([name, value]) => {
      const { [name]: _, ...rest } = args;
      return [rest, ...others(value).map((other) => ({ ...args, [name]: other }))];
    });
  return variants(call.args).map((args) => ({ ...call, args }));
}

function keysBeside(key: string, state: JsonObject): string[] {
  const records = Object.values(state).find((one) => isObject(one) && Object.hasOwn(one, key));
  return Object.keys(records ?? {}).slice(0, MAX_OTHER_RECORDS);
}
