import { count } from '../../../src/base/text/wording';
import type { Board } from '../../../src/events/board';
import { type Cell, cellsOf, distanceTo } from '../../../src/world/domains/map-task/grid';
import { type Label, labelsOf } from './labels';
import type { Stroke } from './stroke';

interface Props {
  board: Board;
  size: Cell;
  canvas: string;
  stroke: Stroke;
}

/** One unit is one cell, and a cell's middle is at its own row and column. */
export function Picture({ board, size: [rows, columns], canvas, stroke }: Props) {
  const { route } = board;
  const drawn = cellsOf(canvas);
  const isStray = (cell: Cell) => route !== undefined && distanceTo(route, cell) > 1;
  return (
    <svg
      viewBox={`-1 -1 ${columns + 1} ${rows + 1}`}
      role="img"
      aria-label={`The map, with ${count(drawn.length, 'cell')} drawn`}
    >
      <path class="grid" d={gridOf(rows, columns)} />
      <path class="drawn" d={squaresOf(drawn.filter((cell) => !isStray(cell)))} />
      <path class="stray" d={squaresOf(drawn.filter(isStray))} />
      <path class="added" d={squaresOf(stroke.added)} />
      <path class="erased" d={stroke.erased.map(crossAt).join('')} />
      {route && <Route route={route} />}
      {labelsOf(board, columns).map((label) => (
        <Landmark key={`${label.landmark.name} ${label.landmark.only}`} {...label} />
      ))}
    </svg>
  );
}

function Route({ route }: { route: readonly Cell[] }) {
  const [start] = route;
  return (
    <g class="route">
      <polyline points={route.map(([row, column]) => `${column},${row}`).join(' ')} />
      {start && <circle cx={start[1]} cy={start[0]} r={0.8} />}
    </g>
  );
}

function Landmark({ landmark: { name, at, only }, at: [y, x] }: Label) {
  return (
    <g class={`landmark ${only ?? ''}`}>
      <title>{only ? `${name}, on the ${only}'s map only` : name}</title>
      <path d={`M${at[1]} ${at[0]}${markerOf(only)}`} />
      <text x={x} y={y}>
        {name}
      </text>
    </g>
  );
}

/** Shapes tell whose landmark it is, so that colour need not. */
export function markerOf(only: Label['landmark']['only']): string {
  if (!only) return 'm0 -.7l.7 .7l-.7 .7l-.7 -.7z';
  return only === 'guide' ? 'm0 -.9l.9 1.5h-1.8z' : 'm0 .9l.9 -1.5h-1.8z';
}

export function squaresOf(cells: readonly Cell[]): string {
  return cells.map(([row, column]) => `M${column - 0.5} ${row - 0.5}h1v1h-1z`).join('');
}

export function crossAt([row, column]: Cell): string {
  return `M${column - 0.4} ${row - 0.4}l.8 .8m0 -.8l-.8 .8`;
}

function gridOf(rows: number, columns: number): string {
  const tens = (length: number) =>
    Array.from({ length: Math.ceil(length / 10) - 1 }, (_, index) => index * 10 + 9.5);
  return [
    ...tens(rows).map((y) => `M-.5 ${y}h${columns}`),
    ...tens(columns).map((x) => `M${x} -.5v${rows}`),
  ].join('');
}
