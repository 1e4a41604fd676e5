// Which of a team's agents had the conversation. It is read from the events alone.

import type { EpisodeEvent, Result } from './events';

export type Handoff = Result & { handsTo: string };

/** The same hand-off this often, with nothing new done in between, is taken to go on for ever. */
const ENDLESS = 3;

/** One agent passed the conversation to another. That is no hand-over, which goes to a person. */
export function isHandoff(event: { type: string }): event is Handoff {
  return event.type === 'result' && (event as Result).ok && (event as Result).handsTo !== undefined;
}

/** Who had the conversation at the event of that index, or else after the last. Without a team, nobody. */
export function agentAt(
  events: readonly EpisodeEvent[],
  index = events.length,
): string | undefined {
  const [started, event] = [events[0], events[index]];
  if (event && 'agent' in event && event.agent) return event.agent;
  if (started?.type !== 'started' || !started.team) return undefined;
  return agentAfter(events.slice(0, index), started.team);
}

/** The same after some events that need not be a whole episode's, such as a participant's view. */
export function agentAfter(
  events: readonly { type: string }[],
  team: readonly { name: string }[] | undefined,
): string | undefined {
  return team && (events.findLast(isHandoff)?.handsTo ?? team[0]?.name);
}

/** A log's events, with the agent that each message and call is from. */
export function withAgents(events: readonly EpisodeEvent[], first: string): EpisodeEvent[] {
  let [agent, next] = [first, first];
  return events.map((event) => {
    if (event.type === 'message') agent = next;
    else if (isHandoff(event) && next === agent) next = event.handsTo;
    return 'by' in event && event.by === 'agent' ? { ...event, agent } : event;
  });
}

/**
 * The hand-offs with which the events end, if they go round in a circle. A call that succeeds for the
 * first time breaks the circle, and so does a whole turn in which one agent keeps the conversation.
 */
export function circleIn(events: readonly EpisodeEvent[]): Handoff[] | undefined {
  const done = new Set<string>();
  let circle: Handoff[] = [];
  let isPassedOn = false;
  for (const event of events) {
    if (isHandoff(event)) {
      circle.push(event);
      isPassedOn = true;
    } else if (event.type === 'result' && event.ok) {
      const call = JSON.stringify([event.tool, event.args]);
      if (!done.has(call)) circle = [];
      done.add(call);
    } else if (event.type === 'message' && event.by === 'agent' && event.calls.length === 0) {
      if (!isPassedOn) circle = [];
      isPassedOn = false;
    }
  }
  const last = circle.at(-1);
  const alike = circle.filter(({ agent, tool }) => agent === last?.agent && tool === last?.tool);
  return alike.length >= ENDLESS ? circle : undefined;
}
