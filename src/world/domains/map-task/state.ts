import type { Cell } from './grid';

export type Role = 'guide' | 'follower';

export interface Landmark {
  name: string;
  at: Cell;
  /** It is on this side's map alone. */
  only?: Role;
}

export interface Terrain {
  route: Cell[];
  landmarks: Landmark[];
}

export interface MapState extends Terrain {
  /** Tells the runner that the two sides are a guide and a follower. */
  game: 'map-task';
  /** The part of the prompt under test. */
  role: Role;
  visible: boolean;
  canvas: string;
  /** For each action that can be undone, the cells that it flipped. */
  history: Cell[][];
}

export function isMapState(state: object): state is MapState {
  return 'game' in state && state.game === 'map-task';
}
