import type { Board } from '../../../src/events/board';
import type { Cell } from '../../../src/world/domains/map-task/grid';

type Landmark = NonNullable<Board['landmarks']>[number];

/** In cells, at the font size that map.css gives a label. */
const LETTER_WIDTH = 0.85;
const GAP = 1.2;

export interface Label {
  landmark: Landmark;
  /** Of the middle of its text. */
  at: Cell;
}

/** Puts each name on the side of its landmark where it covers least, and keeps it on the map. */
export function labelsOf({ landmarks = [], route = [] }: Board, columns: number): Label[] {
  const taken: Cell[] = [...route, ...landmarks.map(({ at }) => at)];
  return landmarks.map((landmark) => {
    const [row, column] = landmark.at;
    const half = (landmark.name.length * LETTER_WIDTH) / 2;
    const inside = (middle: number) => Math.min(Math.max(middle, half), columns - 1 - half);
    const covers = ([y, x]: Cell) =>
      taken.filter(([r, c]) => Math.abs(r - y) < 1.6 && Math.abs(c - x) < half + 0.8).length;
    const sides: Cell[] = [
      [row, inside(column + half + GAP)],
      [row, inside(column - half - GAP)],
      [row - 1.9, inside(column)],
      [row + 1.9, inside(column)],
    ];
    const at = sides.reduce((best, side) => (covers(side) < covers(best) ? side : best));
    for (let x = at[1] - half; x <= at[1] + half; x++) taken.push([at[0], x]);
    return { landmark, at };
  });
}
