import { count } from '../../base/text/wording';
import { numbersAsDigits } from '../../base/words/number-words';
import { type Cell, offsetBetween, shifted } from '../../world/domains/map-task/grid';
import type { MapView } from '../participant';

/** What one clause says of where the line goes. */
type Direction =
  | { type: 'to'; cell: Cell; starts: boolean }
  | { type: 'by'; offset: Cell }
  | { type: 'unknown-landmark'; name: string };

export type Landmarks = MapView['landmarks'];

const WAYS: readonly (readonly [RegExp, Cell])[] = [
  [/up|above|north/, [-1, 0]],
  [/down|below|under|south/, [1, 0]],
  [/left|west/, [0, -1]],
  [/right|east/, [0, 1]],
];
const WAY =
  '(?:(?:north|south) ?(?:east|west)|up|down|left|right|north|south|east|west|above|below|under)(?:wards?)?';
const UNIT = '(?:square|cell|step|row|column|unit)s?';
const COUNTED = new RegExp(
  `\\b(\\d+) (?:${UNIT} )?(?:straight |diagonally |to the )?(${WAY})\\b|\\b(${WAY}) (?:by |for |about )?(\\d+)\\b`,
  'g',
);
const BESIDE = /\b(above|below|under|(?:left|right|north|south|east|west)(?= of| the))\b/g;
const GRID_PLACE = /\brow (\d+) (?:and )?col(?:umn)? (\d+)/g;
/** "Left of the mill", with no count, is taken to be this far from it. */
const NEARBY = 2;

/** Reads English directions by rule, as far as they name a landmark, a count or a place on the grid. */
export function directionsIn(text: string, landmarks: Landmarks): Direction[] {
  return text
    .replace(/[[(](\d+), ?(\d+)[\])]/g, ' row $1 column $2 ')
    .split(/[.;!?\n]|\bthen\b/i)
    .flatMap((clause) => readClause(plain(clause), landmarks));
}

function plain(clause: string): string {
  const words = numbersAsDigits(clause.toLowerCase().match(/[a-z']+|\d+/g) ?? []);
  // A recogniser may write 12 as "one-two".
  return words.join(' ').replace(/\b(\d) (\d)\b/g, '$1$2');
}

function readClause(clause: string, landmarks: Landmarks): Direction[] {
  const starts = /\b(?:start|begin)/.test(clause);
  const onGrid = [...clause.matchAll(GRID_PLACE)].map(
    ([, row, column], index): Direction => ({
      type: 'to',
      cell: [Number(row), Number(column)],
      starts: starts && index === 0,
    }),
  );
  if (onGrid.length > 0) return onGrid;

  const goal = clause.replace(/.*\b(?:stop|until)\b/, '');
  const [landmark] = landmarks
    .filter(({ name }) => goal.includes(name))
    .sort((a, b) => goal.lastIndexOf(b.name) - goal.lastIndexOf(a.name));
  const side = [...goal.matchAll(BESIDE)].at(-1);
  if (side && !landmark) {
    const name = goal.slice(side.index + side[0].length).replace(/^ ?(?:of )?(?:the |a )?/, '');
    return name ? [{ type: 'unknown-landmark', name }] : [];
  }
  const offset = countedIn(side ? goal : clause);
  if (offset && !side) return [{ type: 'by', offset }];
  // A landmark that is only mentioned, as in "never mind the mill", is nowhere to go.
  if (!landmark || !(side || starts || /\b(?:to|towards?|at|reach)\b/.test(clause))) return [];
  const cell = shifted(landmark.at, offset ?? stepOf(side?.[0] ?? '', NEARBY));
  return [{ type: 'to', cell, starts }];
}

function countedIn(clause: string): Cell | undefined {
  const steps = [...clause.matchAll(COUNTED)].map(([, squares, way, wayFirst, squaresLast]) =>
    stepOf(way ?? wayFirst ?? '', Number(squares ?? squaresLast)),
  );
  return steps.length > 0 ? steps.reduce(shifted) : undefined;
}

function stepOf(way: string, squares: number): Cell {
  return WAYS.filter(([words]) => words.test(way))
    .map(([, [down, right]]): Cell => [down * squares, right * squares])
    .reduce(shifted, [0, 0]);
}

/** "9 squares down and 3 squares left". */
export function sayMove(offset: Cell): string {
  return sayOffset(offset, ['up', 'down'], ['left', 'right']) || '0 squares down';
}

/** "3 squares below and 1 square left of the windmill", or by the grid on a map with no landmark. */
export function sayWhere(cell: Cell, landmarks: Landmarks): string {
  const away = (at: Cell) => Math.hypot(...offsetBetween(at, cell));
  const [nearest] = landmarks.toSorted((a, b) => away(a.at) - away(b.at));
  if (!nearest) return `at row ${cell[0]}, column ${cell[1]}`;
  const offset = offsetBetween(nearest.at, cell);
  const side = sayOffset(offset, ['above', 'below'], ['left of', 'right of']);
  return `${side || 'at'} the ${nearest.name}`;
}

function sayOffset(offset: Cell, ...words: [string, string][]): string {
  return offset
    .flatMap((by, axis) =>
      by === 0 ? [] : `${count(Math.abs(by), 'square')} ${words[axis]?.[Number(by > 0)]}`,
    )
    .join(' and ');
}
