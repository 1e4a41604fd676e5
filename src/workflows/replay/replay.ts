import { numbersOf } from '../../events/run';
import { unseenWrites } from '../../runner/conversation';
import { type Listen, typedCustomer } from '../../runner/customer/typed';
import type { Plan } from '../../runner/plan';
import type { Reopened } from '../locate';
import { failureOf } from './failure';
import { indexOfMessage } from './past';
import { planAgain, resumedAt } from './plan';

export interface ReplayRequest {
  /** The first message to be played anew. Default: the one that went wrong, or else the first. */
  from?: number;
  /** If given, the user plays the customer. */
  listen?: Listen;
}

/** A run of one episode that keeps the start of a stored one, and goes on with today's prompt. */
export async function planReplay(
  { loaded, source, access: { overrides, signal } }: Reopened,
  { from, listen }: ReplayRequest,
): Promise<Plan> {
  const { header, episode } = source;
  const again = await planAgain(loaded, source, signal);
  const numbers = numbersOf(episode.events);
  const wanted = from ?? numbers.get(failureOf(source, again.planned.scenario)?.index ?? -1) ?? 0;
  const index = indexOfMessage(episode, wanted);
  const planned = resumedAt(again, source, index, overrides);
  const unseen = planned.past ? unseenWrites(planned.past) : 0;
  const replay = { run: header.id, episode: episode.id, from: numbers.get(index) ?? wanted };
  return {
    ...again.plan,
    episodes: [{ ...planned, customer: listen && typedCustomer(listen) }],
    purpose: {
      replay: {
        ...replay,
        ...(unseen > 0 && { unseen }),
        ...(listen && { typed: true as const }),
        ...(again.isEdited && index > 1 && { edited: true as const }),
      },
    },
  };
}
