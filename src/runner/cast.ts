import type { Side } from '../world/domain';
import type { Connections } from './connections';
import { modelledCustomer } from './customer/modelled';
import { scriptedCustomer } from './customer/scripted';
import { mapCast } from './map/cast';
import { offlineAgent } from './offline/agent';
import { offlineCustomer } from './offline/customer';
import { type OfflinePlan, offlinePlan } from './offline/plan';
import type { Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptedAgent } from './prompted-agent';
import type { Scenario } from './scenario';

const plans = new WeakMap<Scenario, Promise<OfflinePlan>>();

export async function castFor(
  episode: PlannedEpisode,
  connections: Connections,
  signal: AbortSignal,
): Promise<Record<Side, Participant>> {
  const { scenario } = episode;
  if (scenario.board) return mapCast(episode, scenario.board, connections);
  const { agent, user } = connections;
  const plan = () => {
    const made = plans.get(scenario) ?? offlinePlan(scenario, signal);
    plans.set(scenario, made);
    return made;
  };
  const { script } = scenario.user;
  const improvised = async () =>
    user ? modelledCustomer(user, episode) : offlineCustomer(episode, await plan());
  return {
    agent: agent ? promptedAgent(agent, episode) : offlineAgent(episode, await plan()),
    user: script ? scriptedCustomer(script) : await improvised(),
  };
}
