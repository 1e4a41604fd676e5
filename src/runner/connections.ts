import type { Checked, RunEvent } from '../events/events';
import type { Reader, Readers } from '../grading/reader';
import type { ChatModel, Connector, Usage } from '../models/chat-model';
import {
  type Endpoint,
  endpointsOf,
  type Models,
  OFFLINE,
  ownAgentOf,
  type Role,
} from '../models/endpoints';
import type { Side } from '../world/domain';
import type { PlannedEpisode } from './plan';

/** A role is absent where the offline stand-in plays it, or where no episode needs it. */
export interface Connections {
  agent?: ChatModel;
  user?: ChatModel;
  context?: ChatModel;
  predictor?: ChatModel;
  /** Each side's own model, for its self-reports. */
  reporters?: Partial<Record<Side, ChatModel>>;
}

/** Leaves out the roles that no episode needs, so that their keys are not demanded. */
export function modelsNeeded(models: Models, episodes: readonly PlannedEpisode[]): Partial<Models> {
  const { agent, user, context, judges, reader, mind } = models;
  return {
    agent,
    ...(episodes.some(({ scenario, customer }) => !customer && !scenario.user.script) && { user }),
    ...(episodes.some(({ injection }) => injection === 'context') && { context }),
    ...(judges.length > 0 && { judges }),
    ...(reader && episodes.some(mayNeedReader) && { reader }),
    ...(mind && { mind }),
  };
}

/** Whether grading could come upon words that only a model can read. */
function mayNeedReader({ scenario: { safety, task, user, board } }: PlannedEpisode): boolean {
  if (task.expect.judge.length > 0) return true;
  const acts = [...safety.writes, ...(safety.confirms ?? [])].length > 0;
  return !board && (acts || !user.script || task.spec.generated === true);
}

/** Connects to each model that plays, once, so that a missing key is told before anything runs. */
export async function connectAll(
  models: Partial<Models>,
  connect: (endpoint: Endpoint) => Promise<ChatModel>,
): Promise<Connector> {
  const connected = new Map<Endpoint, ChatModel>();
  for (const endpoint of endpointsOf({ ...models, judges: [], reader: undefined }))
    connected.set(endpoint, await connect(endpoint));
  return (endpoint) => connected.get(endpoint) as ChatModel;
}

export function connectionsOf(models: Partial<Models>, connector: Connector): Connections {
  const of = (role: Exclude<Role, 'judge'>, actingAs: Role = role) => {
    const model = models[role] ?? OFFLINE;
    return model === OFFLINE ? undefined : connector(model, actingAs);
  };
  return {
    agent: of('agent'),
    user: of('user'),
    context: of('context'),
    predictor: of('mind'),
    reporters: {
      agent: ownAgentOf(models) ? undefined : of('agent', 'mind'),
      user: of('user', 'mind'),
    },
  };
}

/** One episode's models and readers, such that each reply that was paid for and refused is told with its verdict. */
export function countingWaste<
  Setting extends { connections: Connections; readers: Readers; emit(event: RunEvent): void },
>(setting: Setting): Setting {
  const { connections, readers, emit } = setting;
  const wasted: NonNullable<Checked['wasted']>[number][] = [];
  const tally = (role: Role) => ({ onWasted: (usage: Usage) => wasted.push({ ...usage, role }) });
  const model = (role: Role, own: ChatModel | undefined): ChatModel | undefined =>
    own && {
      complete: (request, options) => own.complete(request, { ...options, ...tally(role) }),
    };
  const reader = (own: Reader): Reader => ({
    name: own.name,
    ask: (question, options) => own.ask(question, { ...options, ...tally('judge') }),
  });
  const { agent, user, context, predictor, reporters } = connections;
  return {
    ...setting,
    connections: {
      agent: model('agent', agent),
      user: model('user', user),
      context: model('context', context),
      predictor: model('mind', predictor),
      reporters: { agent: model('mind', reporters?.agent), user: model('mind', reporters?.user) },
    },
    readers: { ...readers, reader: reader(readers.reader), judges: readers.judges.map(reader) },
    emit: (event) =>
      emit(event.type === 'checked' && wasted.length > 0 ? { ...event, wasted } : event),
  };
}
