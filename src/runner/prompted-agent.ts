import { once } from '../data/once';
import type { ChatModel } from '../models/chat-model';
import { historyOf, type Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptWith, type Scenario, toolsOf } from './scenario';

const requestOf = once((scenario: Scenario) => ({
  system: { role: 'system', text: scenario.prompt.text } as const,
  tools: toolsOf(scenario, 'agent'),
}));

/** The prompt under test on a chat model. Rehearse adds nothing to it but what is injected. */
export function promptedAgent(
  model: ChatModel,
  { scenario, injection }: PlannedEpisode,
): Participant {
  const { system: usual, tools } = requestOf(scenario);
  return {
    move(view, { injected, signal, onText }) {
      const system = injected
        ? { ...usual, text: promptWith(scenario, injection, injected) }
        : usual;
      const messages = [system, ...historyOf(view)];
      return model.complete({ messages, tools }, { signal, onText });
    },
  };
}
