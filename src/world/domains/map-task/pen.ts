import { defineTools } from '../../module-api';
import {
  type Cell,
  COLUMNS,
  canvasOf,
  cellsOf,
  isOnGrid,
  lineThrough,
  ROWS,
  without,
} from './grid';
import type { MapState } from './state';

const points = {
  type: 'array',
  description: `[row, column] pairs, joined in order by straight lines. Rows are 0 to ${ROWS - 1} from the top, and columns 0 to ${COLUMNS - 1} from the left.`,
  minItems: 1,
  maxItems: 200,
  items: { type: 'array', minItems: 2, maxItems: 2, items: { type: 'integer' } },
} as const;

/** The follower's actions. No result may depend on the route, or it would give the route away. */
export const penTools = defineTools<MapState>()({
  draw: {
    description: 'Draw a line on your canvas.',
    effect: 'write',
    parameters: { points },
    run(state, args) {
      const line = cellsOf(canvasOf(lineOf(args.points)));
      return act(state, without(line, cellsOf(state.canvas)));
    },
  },
  erase: {
    description: 'Erase whatever is drawn along a line.',
    effect: 'write',
    parameters: { points },
    run(state, args) {
      const drawn = cellsOf(state.canvas);
      return act(state, without(drawn, without(drawn, lineOf(args.points))));
    },
  },
  undo: {
    description: 'Take back your last draw, erase or reset.',
    effect: 'write',
    run(state) {
      const last = state.history.pop();
      if (!last) throw new Error('There is nothing to undo.');
      return flip(state, last);
    },
  },
  reset: {
    description: 'Clear your whole canvas.',
    effect: 'write',
    run: (state) => act(state, cellsOf(state.canvas)),
  },
});

function lineOf(given: readonly number[][]): Cell[] {
  const corners = given.map(([row = 0, column = 0]): Cell => [row, column]);
  const outside = corners.find((cell) => !isOnGrid(cell));
  if (!outside) return lineThrough(corners);
  throw new Error(
    `[${outside.join(', ')}] is off the map. Rows are 0 to ${ROWS - 1}, and columns 0 to ${COLUMNS - 1}.`,
  );
}

function act(state: MapState, cells: Cell[]) {
  state.history.push(cells);
  return flip(state, cells);
}

function flip(state: MapState, cells: readonly Cell[]) {
  const drawn = cellsOf(state.canvas);
  const [kept, added] = [without(drawn, cells), without(cells, drawn)];
  state.canvas = canvasOf([...kept, ...added]);
  return { drawn: added.length, erased: drawn.length - kept.length };
}
