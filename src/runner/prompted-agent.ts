import type { ChatModel } from '../models/chat-model';
import { historyOf, type Participant } from './participant';
import { type Scenario, toolsOf } from './scenario';

/** The prompt under test on a chat model. Rehearse adds nothing to that prompt. */
export function promptedAgent(model: ChatModel, scenario: Scenario): Participant {
  const system = { role: 'system', text: scenario.prompt.text } as const;
  const tools = toolsOf(scenario, 'agent');
  return {
    move: (view, turn) => model.complete({ messages: [system, ...historyOf(view)], tools }, turn),
  };
}
