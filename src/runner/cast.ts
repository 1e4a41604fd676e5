import type { ChatModel } from '../models/chat-model';
import { connect, type KeySource } from '../models/connect';
import { type Models, OFFLINE, type Role } from '../models/endpoints';
import type { Persona } from '../suite/schema/persona';
import type { Side } from '../world/domain';
import { modelledCustomer } from './customer/modelled';
import { scriptedCustomer } from './customer/scripted';
import { offlineAgent } from './offline/agent';
import { offlineCustomer } from './offline/customer';
import { type OfflinePlan, offlinePlan } from './offline/plan';
import type { Participant } from './participant';
import { promptedAgent } from './prompted-agent';
import type { Scenario } from './scenario';

/** A role is absent where the offline stand-in plays it, or where no task needs it. */
export type Connections = Partial<Record<Role, ChatModel>>;

/** Leaves out the roles that no task needs, so that their keys are not demanded. */
export function modelsNeeded(models: Models, scenarios: readonly Scenario[]): Partial<Models> {
  return {
    agent: models.agent,
    ...(scenarios.some(({ user }) => !user.script) && { user: models.user }),
    ...(models.judge &&
      scenarios.some(({ task }) => task.expect.judge.length > 0) && { judge: models.judge }),
  };
}

export async function connectAll(
  models: Partial<Models>,
  keys: KeySource,
  timeoutSeconds: number,
): Promise<Connections> {
  const connections: Connections = {};
  for (const role of ['agent', 'user', 'judge'] as const) {
    const model = models[role];
    if (model && model !== OFFLINE) connections[role] = await connect(model, keys, timeoutSeconds);
  }
  return connections;
}

const plans = new WeakMap<Scenario, Promise<OfflinePlan>>();

export async function castFor(
  scenario: Scenario,
  persona: Persona,
  { agent, user }: Connections,
  signal: AbortSignal,
): Promise<Record<Side, Participant>> {
  const plan = () => {
    const made = plans.get(scenario) ?? offlinePlan(scenario, signal);
    plans.set(scenario, made);
    return made;
  };
  const { script } = scenario.user;
  const improvised = async () =>
    user
      ? modelledCustomer(user, scenario, persona)
      : offlineCustomer(scenario, await plan(), persona);
  return {
    agent: agent ? promptedAgent(agent, scenario) : offlineAgent(scenario, await plan()),
    user: script ? scriptedCustomer(script) : await improvised(),
  };
}
