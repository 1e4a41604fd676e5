import type { ChatModel } from '../models/chat-model';
import { historyOf, type Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptWith, toolsOf } from './scenario';

/** The prompt under test on a chat model. Rehearse adds nothing to it but what is injected. */
export function promptedAgent(
  model: ChatModel,
  { scenario, injection }: PlannedEpisode,
): Participant {
  const tools = toolsOf(scenario, 'agent');
  return {
    move(view, { injected, signal, onText }) {
      const text = injected ? promptWith(scenario, injection, injected) : scenario.prompt.text;
      const messages = [{ role: 'system', text } as const, ...historyOf(view)];
      return model.complete({ messages, tools }, { signal, onText });
    },
  };
}
