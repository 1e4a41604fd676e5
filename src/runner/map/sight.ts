import type { Board } from '../../events/board';
import type { EpisodeEvent } from '../../events/events';
import { eventsOf } from '../../events/run';
import { boardOf } from '../../metrics/mind/actions';
import type { Side } from '../../world/domain';
import { type Cell, cellsOf } from '../../world/domains/map-task/grid';
import type { Landmark, Role } from '../../world/domains/map-task/state';

/** What lies before one side of the Map Task. Nothing else of the board reaches a participant. */
export interface Sight {
  role: Role;
  landmarks: readonly Omit<Landmark, 'only'>[];
  /** The guide's alone. */
  route?: readonly Cell[];
  /** The follower's canvas, unless it is hidden from this side. */
  drawn?: readonly Cell[];
}

export function roleOf(side: Side, { guide }: Board): Role {
  return side === guide ? 'guide' : 'follower';
}

export function sightOf(side: Side, events: readonly EpisodeEvent[]): Sight | undefined {
  const board = boardOf(events);
  if (!board) return undefined;
  const role = roleOf(side, board);
  // A map lists its landmarks along the route, so their order would give the route away.
  const landmarks = (board.landmarks ?? [])
    .filter(({ only = role }) => only === role)
    .map(({ name, at }) => ({ name, at }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    role,
    landmarks,
    ...(role === 'guide' && { route: board.route }),
    ...((role === 'follower' || board.visible) && { drawn: drawnIn(events) }),
  };
}

function drawnIn(events: readonly EpisodeEvent[]): Cell[] {
  const latest = eventsOf(events, 'result')
    .flatMap(({ changes }) => changes)
    .findLast(({ path }) => path[0] === 'canvas');
  return cellsOf(String(latest?.value ?? ''));
}
