import type { Connector } from '../models/chat-model';
import { type Models, OFFLINE, ownAgentOf, type Role } from '../models/endpoints';
import type { Connections } from './participant';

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
