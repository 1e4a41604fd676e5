import type { Board } from '../../events/board';
import type { Task } from '../../suite/suite';
import type { Tool } from '../../world/domain';
import { penTools } from '../../world/domains/map-task/pen';
import { isMapState } from '../../world/domains/map-task/state';
import type { World } from '../../world/world';

/** In the Map Task, the set-up says who guides, and that side loses the pen. */
export function withRoles(task: Task, start: World): { task: Task; start: World; board?: Board } {
  const state: object = start.state;
  if (!isMapState(state)) return { task, start };
  const { role, visible, route, landmarks } = state;
  const guide = role === 'guide' ? 'agent' : 'user';
  const kept = ({ info }: Tool) => info.side !== guide || !Object.hasOwn(penTools, info.name);
  const tools = task.tools.filter(kept);
  return {
    task: { ...task, tools },
    start: { ...start, tools },
    board: { guide, visible, route, landmarks },
  };
}
