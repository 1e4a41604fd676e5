import type { EpisodeEvent, Injected } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { ChatModel } from '../../models/chat-model';
import type { PlannedEpisode } from '../plan';
import { inferContext } from './context';
import { personaNote } from './notes';

/** Is asked before each of the agent's moves, and answers only if there is something new to inject. */
export type Injector = (
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
) => Promise<Injected | undefined>;

export function injectorFor(
  { injection, persona, scenario }: PlannedEpisode,
  contextModel: ChatModel | undefined,
): Injector | undefined {
  if (injection === 'context') {
    return async (events, signal) => {
      const last = events.findLast(
        (event) => event.type === 'injected' || (event.type === 'message' && event.by === 'user'),
      );
      return last?.type === 'injected' ? undefined : inferContext(events, contextModel, signal);
    };
  }
  const text = injection === 'persona' && personaNote(persona);
  if (!text) return undefined;
  return async (events) => {
    const known =
      !scenario.safety.identity || eventsOf(events, 'result').some(({ identified }) => identified);
    const isNew = known && eventsOf(events, 'injected').length === 0;
    return isNew ? { type: 'injected', text, source: 'persona' } : undefined;
  };
}
