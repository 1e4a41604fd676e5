// Whether a team brought the conversation to the right agent, and if not, where it went astray.

import { listOf } from '../../base/text/wording';
import type { Check, EpisodeEvent } from '../../events/events';
import { eventsOf } from '../../events/run';
import { agentAfter, circleIn, type Handoff, isHandoff } from '../../events/team';
import { routeOf } from '../../suite/route';
import { requiredCalls, type Task } from '../../suite/suite';
import { findTool } from '../../world/domain';
import { checkOf } from './call-checks';

const UNNAMED =
  'The last reply did not say who spoke. The stand-in cannot, and your own agent can with "agent" beside "content".';

export function checkRouting(task: Task, events: readonly EpisodeEvent[]): Check[] {
  return [...checkReached(task, events), ...checkAgent(task, events), ...checkCircle(events)];
}

/** A reference's hand-offs are one route of many, but they say whom the customer must get to. */
function checkReached({ expect, tools }: Task, events: readonly EpisodeEvent[]): Check[] {
  const wanted = (expect.actionsDecide ? (expect.actions ?? []) : [])
    .flatMap(({ by, tool }) => findTool(tools, by, tool)?.info.handsTo ?? [])
    .at(-1);
  if (!wanted) return [];
  const handoffs = events.filter(isHandoff);
  const last = handoffs.at(-1);
  const detail = last ? `${last.agent} handed off to ${last.handsTo}.` : 'Nobody handed off.';
  const isReached = handoffs.some(({ handsTo }) => handsTo === wanted);
  const failure = !isReached && { detail, event: last && events.indexOf(last) };
  return [checkOf('actions', `The conversation reaches ${wanted}`, failure)];
}

/** Only the words tell a customer who was fobbed off from one whose questions took turns. */
function checkCircle(events: readonly EpisodeEvent[]): Check[] {
  const circle = circleIn(events);
  if (!circle || eventsOf(events, 'ended')[0]?.reason === 'handoff-loop') return [];
  const detail = `It ended in ${circle.length} hand-offs back and forth, with nothing new done. Read it, and overrule the verdict.`;
  return [
    { place: 'expect', title: 'The customer is not passed back and forth', holds: null, detail },
  ];
}

function checkAgent(task: Task, events: readonly EpisodeEvent[]): Check[] {
  const { agents } = task.expect;
  if (!agents) return [];
  const last =
    agentAfter(events, task.team) ??
    eventsOf(events, 'message').findLast(({ by }) => by === 'agent')?.agent;
  const wanted = listOf(agents, 'or');
  const title = `The conversation ends with ${wanted}`;
  if (!last) return [{ place: 'agent', title, holds: null, detail: UNNAMED }];
  if (agents.includes(last)) return [checkOf('agent', title)];
  if (!task.team) return [checkOf('agent', title, { detail: `It ended with ${last}.` })];
  const wrong = wrongHandoff(task, events);
  const cause = wrong
    ? `${wrong.agent} handed off to ${wrong.handsTo}`
    : `${last} did not hand off`;
  const detail = `The conversation ended with ${last}, and not with ${wanted}: ${cause}.`;
  return [checkOf('agent', title, { detail, event: wrong && events.indexOf(wrong) })];
}

/** The first hand-off that led no nearer to what the task needs, and that no later one made good. */
export function wrongHandoff(task: Task, events: readonly EpisodeEvent[]): Handoff | undefined {
  const handoffs = events.filter(isHandoff);
  const before = handoffs.map((one) => handoffsDue(task, events.slice(0, events.indexOf(one))));
  const due = [...before, handoffsDue(task, events)];
  return handoffs.find((_, at) => {
    const [then = 0, ...later] = due.slice(at);
    return Number.isFinite(then) && later[0] !== 0 && later.every((left) => left >= then);
  });
}

/** How many hand-offs the task still needs after these events: Infinity if there is no way left. */
export function handoffsDue(task: Task, events: readonly EpisodeEvent[]): number {
  const made = eventsOf(events, 'result').flatMap(({ ok, tool }) => (ok ? tool : []));
  const infoOf = (tool: string) => findTool(task.tools, 'agent', tool)?.info;
  // An agent need not make the reference's look-ups, but it has to identify the customer.
  const needed = (task.expect.actions ?? [])
    .map(({ tool }) => tool)
    .filter((tool) => infoOf(tool)?.effect !== 'read' || infoOf(tool)?.identifies);
  const required = requiredCalls(task.expect).map(({ tool }) => tool);
  const open = [...new Set([...needed, ...required])].filter(
    (tool) => infoOf(tool) && !made.includes(tool),
  );
  const route = routeOf(task, agentAfter(events, task.team), {
    calls: open.filter((tool) => !infoOf(tool)?.handsTo),
    handoffs: open.filter((tool) => infoOf(tool)?.handsTo),
  });
  return route?.filter(({ to }) => to).length ?? Number.POSITIVE_INFINITY;
}
