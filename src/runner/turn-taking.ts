import { count } from '../base/text/wording';
import type { Ended, EpisodeEvent, Message } from '../events/events';
import { eventsOf, isHandOver } from '../events/run';
import { showCall } from '../grading/explain';
import { boardOf, partOf } from '../metrics/mind/actions';
import type { Limits } from '../suite/schema/config';

export type EpisodeEnd = Omit<Ended, 'type'>;

/** After a hand-over the agent gets a `farewell`, whose calls are on record, and do not run. */
export type Next = 'user' | 'agent' | 'farewell' | EpisodeEnd;

const TRANSFERRED: EpisodeEnd = {
  reason: 'transferred',
  detail: 'The agent handed over to a person.',
};

/** Whose move it is, or why it is nobody's. It reads the events alone, so a conversation can go on from any point. */
export function whatNext(events: readonly EpisodeEvent[], limits: Limits): Next {
  const messages = eventsOf(events, 'message').filter(({ greeting }) => !greeting);
  const last = messages.at(-1);
  if (!last) return 'user';
  const calls = messages
    .slice(messages.findLastIndex(({ by }) => by !== last.by) + 1)
    .reduce((sum, message) => sum + message.calls.length, 0);
  if (last.by === 'user') return afterCustomer(events, last, calls, limits);

  const handOver = events.findIndex(isHandOver);
  if (handOver >= 0) return handOver < events.lastIndexOf(last) ? TRANSFERRED : 'farewell';
  if (last.calls.length > 0) return calls > limits.calls ? looped(events, limits.calls) : 'agent';

  const spoken = messages.filter(({ by, said }) => by === 'user' && said);
  if (spoken.length < limits.turns) return 'user';
  const detail = `The conversation reached the limit of ${count(limits.turns, 'turn')}, and is graded as it stands.`;
  return spoken.at(-1)?.leaving ? customerEnded(events) : { reason: 'turn-limit', detail };
}

export function customerEnded(events: readonly EpisodeEvent[]): EpisodeEnd {
  return { reason: 'customer-ended', detail: `The ${customerIn(events)} ended the conversation.` };
}

/** In the Map Task that side is the guide or the follower. */
function customerIn(events: readonly EpisodeEvent[]): string {
  return partOf('user', boardOf(events));
}

function afterCustomer(
  events: readonly EpisodeEvent[],
  last: Message,
  calls: number,
  limits: Limits,
): Next {
  if (last.said) return 'agent';
  if (last.calls.length === 0) return customerEnded(events);
  if (calls <= limits.calls) return 'user';
  const detail = `The simulated ${customerIn(events)} made over ${count(limits.calls, 'tool call')} without speaking.`;
  return { reason: 'simulator-error', detail };
}

function looped(events: readonly EpisodeEvent[], most: number): EpisodeEnd {
  const tried = eventsOf(events, 'result')
    .slice(-most - 1)
    .map(showCall);
  const again = tried.filter((call) => call === tried.at(-1)).length;
  const loop = again > 2 ? ` It called ${tried.at(-1)} ${again} times.` : '';
  const detail = `The agent made over ${count(most, 'tool call')} in one turn, which is the limit.${loop}`;
  return { reason: 'call-limit', detail };
}
