import * as s from '../base/data/shape';
import { side } from './header';

export type GridCell = readonly [row: number, column: number];
const cell = s.trusted<GridCell>(s.list(s.whole));
const landmark = s.fields({
  name: s.text,
  at: cell,
  only: s.maybe(s.trusted<'guide' | 'follower'>()),
});

/**
 * The map of a Map Task episode. The drawing is not here: each of the follower's actions is a result
 * whose changes set `canvas`, to rows of "." and "x" as in ALMANAC's files.
 */
export type Board = s.TypeOf<typeof board>;
export const board = s.fields({
  /** The other side follows. */
  guide: side,
  /** Whether the guide sees the canvas, if that is known. */
  visible: s.maybe(s.trusted<boolean>()),
  /** ALMANAC's files hold neither the route nor the landmarks. */
  route: s.maybe(s.list(cell)),
  landmarks: s.maybe(s.list(landmark)),
});
