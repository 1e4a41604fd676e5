// A conversation as the CEL of rules and expectations sees it.

import { type Json, type JsonObject, parseJson } from '../base/data/json';
import { memoize } from '../base/data/memoize';
import type { EpisodeEvent, Result } from '../events/events';
import type { Task } from '../suite/suite';
import type { Scope } from '../world/cel/expression';
import { applyChanges } from '../world/state';
import type { CallResult, World } from '../world/world';

/** The world that a conversation began in. A log with no task has at most its date. */
export interface Start extends Partial<Pick<World, 'state' | 'now'>> {
  /** What the user's own back end held, which counts for more than the domain's state. */
  real?: { before: JsonObject; after: JsonObject };
}

/** What a task's rules may take for known. */
export function startOf({ task, start }: { task: Task; start: World }): Start {
  return task.spec.stateless ? { now: start.now } : start;
}

export const SPEAKER = 'name of the agent that acted';

/** A log holds each result as text. */
const dataOf = memoize(({ output }: CallResult): Json => {
  const data = typeof output === 'string' ? parseJson(output) : undefined;
  return data instanceof Object ? data : output;
});

/**
 * Gives the scope of the conversation's first `length` events, whose `state` is worked out unless it
 * is given. `counts` tells which calls are in it, and `onLack` hears of what is read and not known.
 */
export function scopesOf(
  events: readonly EpisodeEvent[],
  start: Start | undefined,
  { counts, onLack }: { counts?(call: Result): boolean; onLack?(name: string): void } = {},
): (length: number, state?: JsonObject) => Scope {
  const lack = (name: string): never => {
    onLack?.(name);
    throw new Error(`The ${name} is not known`);
  };
  const states = [start?.state];
  const stateAt = (length: number): JsonObject => {
    for (let at = states.length - 1; at < length; at++) {
      const [state, event] = [states[at], events[at]];
      states.push(state && event?.type === 'result' ? applyChanges(state, event.changes) : state);
    }
    return states[length] ?? lack('state');
  };
  // Getters are left out of comparisons, and worked out only if they are read.
  const speaking = <Step extends object>(
    step: Step,
    agent: string | undefined,
    isAgents: boolean,
  ) =>
    agent || !isAgents
      ? Object.assign(step, { agent: agent ?? '' })
      : Object.defineProperty(step, 'agent', { get: () => lack(SPEAKER) });
  const calls = events.flatMap((event, index) => {
    if (event.type !== 'result' || !(counts?.(event) ?? true)) return [];
    const { tool, args, ok, by, agent } = event;
    const call = { index, tool, args, ok, by, result: dataOf(event) };
    Object.defineProperty(call, 'before', { get: () => stateAt(index) });
    return speaking(call, agent, by === 'agent');
  });
  const messages = events.flatMap((event, index) => {
    if (event.type !== 'message' || !event.said) return [];
    const { by, said: text, agent, greeting } = event;
    return speaking({ index, by, text }, agent, by === 'agent' && !greeting);
  });
  return (length, state) => ({
    calls: calls.filter(({ index }) => index < length),
    messages: messages.filter(({ index }) => index < length),
    get state() {
      return state ?? start?.real?.after ?? stateAt(length);
    },
    get before() {
      return start?.real?.before ?? stateAt(0);
    },
    get now() {
      return start?.now ?? lack('date');
    },
  });
}
