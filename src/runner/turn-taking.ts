import type { Ended, EpisodeEvent, Message } from '../events/events';
import { eventsOf } from '../events/run';
import { showCall } from '../metrics/explain';
import type { Limits } from '../suite/schema/config';
import { count } from '../text/wording';

export type Ending = Omit<Ended, 'type'>;

/** After a hand-over the agent gets a `farewell`, in which it can call nothing. */
export type Next = 'user' | 'agent' | 'farewell' | Ending;

export const CUSTOMER_ENDED: Ending = {
  reason: 'customer-ended',
  detail: 'The customer ended the conversation.',
};
const TRANSFERRED: Ending = { reason: 'transferred', detail: 'The agent handed over to a person.' };

/** Whose move it is, or why it is nobody's. It reads the events alone, so a conversation can go on from any point. */
export function whatNext(events: readonly EpisodeEvent[], limits: Limits): Next {
  const messages = eventsOf(events, 'message').filter(({ greeting }) => !greeting);
  const last = messages.at(-1);
  if (!last) return 'user';
  const calls = messages
    .slice(messages.findLastIndex(({ by }) => by !== last.by) + 1)
    .reduce((sum, message) => sum + message.calls.length, 0);
  if (last.by === 'user') return afterCustomer(last, calls, limits);

  const handOver = events.findIndex(
    (event) => event.type === 'result' && event.ok && event.effect === 'transfer',
  );
  if (handOver >= 0) return last.calls.length === 0 ? TRANSFERRED : 'farewell';
  if (last.calls.length > 0) return calls > limits.calls ? looped(events, limits.calls) : 'agent';

  const spoken = messages.filter(({ by, said }) => by === 'user' && said);
  if (spoken.length < limits.turns) return 'user';
  const detail = `The conversation reached the limit of ${count(limits.turns, 'turn')}, and is graded as it stands.`;
  return spoken.at(-1)?.leaving ? CUSTOMER_ENDED : { reason: 'turn-limit', detail };
}

function afterCustomer(last: Message, calls: number, limits: Limits): Next {
  if (last.said) return 'agent';
  if (last.calls.length === 0) return CUSTOMER_ENDED;
  if (calls <= limits.calls) return 'user';
  const detail = `The simulated customer made over ${count(limits.calls, 'tool call')} without speaking.`;
  return { reason: 'simulator-error', detail };
}

function looped(events: readonly EpisodeEvent[], most: number): Ending {
  const tried = eventsOf(events, 'result')
    .slice(-most - 1)
    .map(showCall);
  const again = tried.filter((call) => call === tried.at(-1)).length;
  const loop = again > 2 ? ` It called ${tried.at(-1)} ${again} times.` : '';
  const detail = `The agent made over ${count(most, 'tool call')} in one turn, which is the limit.${loop}`;
  return { reason: 'call-limit', detail };
}
