import { count } from '../../base/text/wording';
import { type Cell, offsetBetween } from '../../world/domains/map-task/grid';
import type { Sight } from './sight';

type Place = Sight['landmarks'][number];

/** "9 squares down and 3 squares left". */
export function sayMove(offset: Cell): string {
  return sayOffset(offset, ['up', 'down'], ['left', 'right']) || '0 squares down';
}

/** "3 squares below and 1 square left of the windmill". */
function sayPlace(cell: Cell, { name, at }: Place): string {
  const offset = sayOffset(offsetBetween(at, cell), ['above', 'below'], ['left of', 'right of']);
  return `${offset || 'at'} the ${name}`;
}

function nearest(landmarks: readonly Place[], cell: Cell): Place | undefined {
  const away = ({ at }: Place) => Math.hypot(...offsetBetween(at, cell));
  return landmarks.toSorted((a, b) => away(a) - away(b))[0];
}

/** By the nearest landmark, or by the grid on a map that has none. */
export function sayWhere(cell: Cell, landmarks: readonly Place[]): string {
  const landmark = nearest(landmarks, cell);
  return landmark ? sayPlace(cell, landmark) : `at row ${cell[0]}, column ${cell[1]}`;
}

function sayOffset(offset: Cell, ...words: [string, string][]): string {
  return offset
    .flatMap((by, axis) =>
      by === 0 ? [] : `${count(Math.abs(by), 'square')} ${words[axis]?.[Number(by > 0)]}`,
    )
    .join(' and ');
}
