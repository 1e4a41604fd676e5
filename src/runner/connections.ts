import type { ChatModel } from '../models/chat-model';
import { type Endpoint, type ModelChoice, type Models, OFFLINE } from '../models/endpoints';
import type { Judge } from './judge/judge';
import type { PlannedEpisode } from './plan';

/** A role is absent where the offline stand-in plays it, or where no episode needs it. */
export interface Connections {
  agent?: ChatModel;
  user?: ChatModel;
  context?: ChatModel;
  judges: readonly Judge[];
}

/** Leaves out the roles that no episode needs, so that their keys are not demanded. */
export function modelsNeeded(models: Models, episodes: readonly PlannedEpisode[]): Partial<Models> {
  const { agent, user, context, judges } = models;
  return {
    agent,
    ...(episodes.some(({ scenario }) => !scenario.user.script) && { user }),
    ...(episodes.some(({ injection }) => injection === 'context') && { context }),
    ...(judges.length > 0 && { judges }),
  };
}

export async function connectAll(
  { agent, user, context, judges = [] }: Partial<Models>,
  connect: (endpoint: Endpoint) => Promise<ChatModel>,
): Promise<Connections> {
  const unlessOffline = (model: ModelChoice = OFFLINE) =>
    model === OFFLINE ? undefined : connect(model);
  const connections = {
    agent: await unlessOffline(agent),
    user: await unlessOffline(user),
    context: await unlessOffline(context),
  };
  const panel = judges.map(async (endpoint, index) => {
    const namesakes = judges.slice(0, index).filter(({ name }) => name === endpoint.name).length;
    const name = namesakes > 0 ? `${endpoint.name} (${namesakes + 1})` : endpoint.name;
    return { name, model: await connect(endpoint) };
  });
  return { ...connections, judges: await Promise.all(panel) };
}
