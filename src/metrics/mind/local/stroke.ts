import { memoize } from '../../../base/data/memoize';
import type { Action } from '../../../events/predictor';
import { type Cell, COLUMNS, distance, ROWS, shifted } from '../../../world/domains/map-task/grid';
import { wordsOf } from './cues';

const USUAL_LENGTH = 6;
const LONGEST = 30;

const HEADINGS: readonly (readonly [RegExp, Cell])[] = [
  [/\b(?:up|upwards?|north\w*)\b/, [-1, 0]],
  [/\b(?:down|downwards?|south\w*)\b/, [1, 0]],
  [/\bleft\b(?! (?:of|side))|west\b/, [0, -1]],
  [
    /(?<!(?:all|thats) )\bright\b(?! (?:of|side|above|below|under|next|now|there))|(?<!l)east\b/,
    [0, 1],
  ],
];

interface Leg {
  heading: Cell;
  length?: number;
}

export function cellsIn(stroke: string): Cell[] {
  const pairs = [...stroke.matchAll(/(\d+), ?(\d+)/g)];
  return pairs.map(([, row, column]) => [Number(row), Number(column)]);
}

const cellsOf = memoize(({ content }: Action) => cellsIn(content));

const legsOf = memoize((message: Action): Leg[] =>
  wordsOf(message)
    .split(/\bthen\b|[.;]/)
    .flatMap((clause) => {
      const steps = HEADINGS.filter(([wording]) => wording.test(clause)).map(([, step]) => step);
      const heading = steps.reduce(shifted, [0, 0]);
      const length = Number(clause.match(/\b\d\d?\b/)?.[0]) || undefined;
      return heading[0] || heading[1] ? [{ heading, length }] : [];
    }),
);

/** The strokes that still stand, oldest first. */
export function strokesIn(recent: readonly Action[]): Action[] {
  const done: Action[] = [];
  for (const action of recent) {
    if (action.type === 'message' || action.error !== undefined) continue;
    if (action.type === 'reset') done.length = 0;
    else if (action.type === 'undo') done.pop();
    else done.push(action);
  }
  return done.filter((one) => one.type === 'draw' && cellsOf(one).length > 0);
}

/** Goes on from the end of the last stroke, as the guide last directed or else straight ahead. */
export function nextStroke(recent: readonly Action[]): string {
  const [last, before] = strokesIn(recent).slice(-2).reverse().map(cellsOf);
  if (!last) return '';
  const told = legsToDraw(recent);
  const [start, end] = endsOf(last, before?.[before.length >> 1], told[0]);
  const ahead: Cell = [Math.sign(end[0] - start[0]), Math.sign(end[1] - start[1])];
  const usual = last.length > 1 ? Math.min(last.length, 2 * USUAL_LENGTH) : USUAL_LENGTH;
  const cells = new Set<string>();
  let [row, column] = end;
  for (const { heading, length = usual } of told.length > 0 ? told : [{ heading: ahead } as Leg])
    for (let step = 0; step < Math.min(length, LONGEST); step++) {
      row = Math.max(0, Math.min(ROWS - 1, row + heading[0]));
      column = Math.max(0, Math.min(COLUMNS - 1, column + heading[1]));
      cells.add(`${row},${column}`);
    }
  return [...cells].join(' ');
}

/** The legs of the latest directions, less one for each stroke drawn since. */
function legsToDraw(recent: readonly Action[]): Leg[] {
  const at = recent.findLastIndex((one) => one.by === 'guide' && legsOf(one).length > 0);
  const message = recent[at];
  return message ? legsOf(message).slice(strokesIn(recent.slice(at)).length) : [];
}

/** A stroke's cells are in no order, so its end is the tip farther from the stroke before, or farther along the way. */
function endsOf(
  cells: readonly Cell[],
  behind: Cell | undefined,
  leg: Leg | undefined,
): [start: Cell, end: Cell] {
  const farthest = (from: Cell) =>
    cells.reduce((best, cell) => (distance(cell, from) > distance(best, from) ? cell : best));
  const b = farthest(cells[0] as Cell);
  const a = farthest(b);
  const [down, right] = leg?.heading ?? [0, 0];
  const lead = (cell: Cell) =>
    behind
      ? Math.hypot(cell[0] - behind[0], cell[1] - behind[1])
      : cell[0] * down + cell[1] * right;
  return lead(a) > lead(b) ? [b, a] : [a, b];
}
