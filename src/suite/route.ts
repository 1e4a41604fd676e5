import { findTool } from '../world/domain';
import type { Task } from './suite';

/** A call on the way. One with `to` is a hand-off. */
interface Leg {
  tool: string;
  to?: string;
}

interface Due {
  /** The agent's tools that have to be called, in this order. */
  calls: readonly string[];
  /** Hand-offs that have to be made at any time. */
  handoffs?: readonly string[];
  /** Where it makes no difference to the length, a hand-off comes as early as it can, and not as late. */
  early?: boolean;
}

/**
 * The way with the fewest hand-offs by which the team, from the agent `from` on, makes the calls and
 * ends with an agent that the task expects. There may be none.
 */
export function routeOf(
  { team = [], tools, expect }: Task,
  from: string | undefined,
  { calls, handoffs = [], early }: Due,
): Leg[] | undefined {
  const infoOf = (name = '') => findTool(tools, 'agent', name)?.info;
  const start = { agent: from, done: 0, owed: handoffs, legs: [] as Leg[] };
  const reached = new Map([['', start]]);
  for (const { agent, done, owed, legs } of reached.values()) {
    const member = team.find(({ name }) => name === agent);
    if (!member) continue;
    const isLast = expect.agents?.includes(member.name) ?? true;
    if (done === calls.length && owed.length === 0 && isLast) return legs;
    const next = infoOf(calls[done]);
    const own: Leg[] = next && member.tools.includes(next.name) ? [{ tool: next.name }] : [];
    // After a hand-over to a person there is nobody left to hand off.
    const others = (infoOf(calls[done - 1])?.effect === 'transfer' ? [] : member.handoffs).filter(
      ({ tool }) => !expect.never.some((call) => call.tool === tool),
    );
    for (const leg of early ? [...others, ...own] : [...own, ...others]) {
      const after = {
        agent: leg.to ?? agent,
        done: done + Number(leg.tool === next?.name),
        owed: owed.filter((tool) => tool !== leg.tool),
      };
      const key = JSON.stringify(after);
      if (!reached.has(key)) reached.set(key, { ...after, legs: [...legs, leg] });
    }
  }
  return undefined;
}
