import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { memoize } from '../base/data/memoize';
import { isHandOver } from '../events/run';
import { agentAfter } from '../events/team';
import type { TokenCount } from '../models/chat-model';
import { type AgentModel, historyOf, type Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptWith, type Scenario, sentTo } from './scenario';

const requestsOf = memoize((scenario: Scenario) => {
  const agents = scenario.suite.team?.map(({ name }) => name) ?? [undefined];
  return agents.map((agent) => {
    const { prompt, tools } = sentTo(scenario, agent);
    return { agent, system: { role: 'system', text: prompt } as const, tools };
  });
});

/** The prompt under test on a chat model, or the user's own agent. Rehearse adds nothing to it but what is injected. */
export function promptedAgent(
  model: AgentModel,
  { scenario, injection }: PlannedEpisode,
): Participant {
  const { agent: own, agents = {}, models } = scenario.suite.config;
  // An agent that keeps its own sessions must not meet an id of an earlier run.
  const conversation = own && randomUUID();
  // Each agent counts its own tokens, since the next one's shorter prompt would look like a cut.
  const requests = new Map(
    requestsOf(scenario).map((one) => [one.agent, { ...one, counts: [] as TokenCount[] }]),
  );
  const modelOf = (agent = '') => agents[agent]?.model ?? models.agent;
  return (view, { injected, signal, onText }) => {
    const agent = agentAfter(view, scenario.suite.team);
    const request = requests.get(agent);
    if (!request) throw new Error(`The team has no agent "${agent}".`);
    const { system: usual, tools, counts } = request;
    const text = injected && promptWith(scenario, agent, injection, injected);
    const system = text ? { ...usual, text, usual: usual.text } : usual;
    // A model's raw messages go only to that model.
    const shared = view.map((one) =>
      one.type === 'message' && !isDeepStrictEqual(modelOf(one.agent), modelOf(agent))
        ? { ...one, raw: undefined }
        : one,
    );
    const messages = [...(own && !own.uses_prompt ? [] : [system]), ...historyOf(shared)];
    // After a hand-over there may be nothing left to say.
    const maySayNothing = view.some((one) => one.type !== 'heard' && isHandOver(one));
    const member = agent === undefined ? undefined : Object.keys(agents).indexOf(agent);
    return model.complete(
      { conversation, messages, tools, maySayNothing },
      { signal, onText, counts, member },
    );
  };
}
