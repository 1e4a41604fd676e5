import type { Side } from '../world/domain';

export type GridCell = readonly [row: number, column: number];

/**
 * The map of a Map Task episode. The drawing is not here: each of the follower's actions is a result
 * whose changes set `canvas`, to rows of "." and "x" as in ALMANAC's files.
 */
export interface Board {
  /** The other side follows. */
  guide: Side;
  /** Whether the guide sees the canvas, if that is known. */
  visible?: boolean;
  /** ALMANAC's files hold neither the route nor the landmarks. */
  route?: readonly GridCell[];
  landmarks?: readonly { name: string; at: GridCell; only?: 'guide' | 'follower' }[];
}
