import type { RunHeader } from '../../events/events';
import { numbersOf } from '../../events/run';
import { unseenWrites } from '../../runner/conversation';
import { type Listen, typedCustomer } from '../../runner/customer/typed';
import type { Plan } from '../../runner/plan';
import type { Reopened } from '../locate';
import { failureOf } from './failure';
import { indexOfMessage, pastOf, replan } from './past';

interface ReplayRequest {
  /** The first message to be played anew. Default: the one that went wrong, or else the first. */
  from?: number;
  /** If given, the user plays the customer. */
  listen?: Listen;
}

/** A run of one episode that keeps the start of a stored one, and goes on with today's prompt. */
export async function planReplay(
  reopened: Reopened,
  { from, listen }: ReplayRequest,
): Promise<Plan> {
  const { source: original } = reopened;
  const { header, episode } = original;
  const { plan, planned, isEdited } = await replan(reopened);
  const numbers = numbersOf(episode.events);
  const wanted = from ?? numbers.get(failureOf(original, planned.scenario)?.index ?? -1) ?? 0;
  const index = indexOfMessage(episode, wanted);
  const past = pastOf(reopened, planned.scenario, index);
  const unseen = unseenWrites(past);
  const replay: RunHeader['replay'] = {
    run: header.id,
    episode: episode.id,
    from: numbers.get(index) ?? wanted,
    ...(unseen > 0 && { unseen }),
    ...(listen && { typed: true }),
    ...(isEdited && index > 1 && { edited: true }),
  };
  const customer = listen && typedCustomer(listen);
  return { ...plan, episodes: [{ ...planned, past, customer }], purpose: { replay } };
}
