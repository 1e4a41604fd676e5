import { randomUUID } from 'node:crypto';
import { memoize } from '../base/data/memoize';
import { isHandOver } from '../events/run';
import type { ChatModel, TokenCount } from '../models/chat-model';
import { historyOf, type Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptWith, type Scenario, toolsOf } from './scenario';

const requestOf = memoize((scenario: Scenario) => ({
  system: { role: 'system', text: scenario.prompt.text } as const,
  tools: toolsOf(scenario, 'agent'),
}));

/** The prompt under test on a chat model, or the user's own agent. Rehearse adds nothing to it but what is injected. */
export function promptedAgent(
  model: ChatModel,
  { scenario, injection }: PlannedEpisode,
): Participant {
  const { system: usual, tools } = requestOf(scenario);
  const own = scenario.suite.config.agent;
  // An agent that keeps its own sessions must not meet an id of an earlier run.
  const conversation = own && randomUUID();
  const counts: TokenCount[] = [];
  return (view, { injected, signal, onText }) => {
    const system = injected ? { ...usual, text: promptWith(scenario, injection, injected) } : usual;
    const messages = [...(own && !own.uses_prompt ? [] : [system]), ...historyOf(view)];
    // After a hand-over there may be nothing left to say.
    const maySayNothing = view.some((one) => one.type !== 'heard' && isHandOver(one));
    return model.complete(
      { conversation, messages, tools, maySayNothing },
      { signal, onText, counts },
    );
  };
}
