import type { Board } from '../../events/board';
import type { Side } from '../../world/domain';
import type { Connections } from '../connections';
import { actor } from '../customer/modelled';
import { scriptedCustomer } from '../customer/scripted';
import type { Participant } from '../participant';
import type { PlannedEpisode } from '../plan';
import { promptedAgent } from '../prompted-agent';
import { toolsOf } from '../scenario';
import { offlineFollower } from './offline-follower';
import { offlineGuide } from './offline-guide';
import { partner } from './partner';
import { roleOf } from './sight';
import { sighted } from './sighted';

export function mapCast(
  episode: PlannedEpisode,
  board: Board,
  { agent, user }: Connections,
): Record<Side, Participant> {
  const { scenario } = episode;
  const { script } = scenario.user;
  const offline = (side: Side) => (side === board.guide ? offlineGuide : offlineFollower)(side);
  const improvised = user
    ? sighted(actor(user, partner(episode, roleOf('user', board)), toolsOf(scenario, 'user')))
    : offline('user');
  return {
    agent: agent ? sighted(promptedAgent(agent, episode)) : offline('agent'),
    user: script ? scriptedCustomer(script) : improvised,
  };
}
