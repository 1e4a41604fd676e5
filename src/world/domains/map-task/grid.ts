export type Cell = readonly [row: number, column: number];

export const ROWS = 60;
export const COLUMNS = 40;

export function isOnGrid([row, column]: Cell): boolean {
  return row >= 0 && row < ROWS && column >= 0 && column < COLUMNS;
}

/** Chebyshev's distance, in which a diagonal step counts as one. */
export function distance(a: Cell, b: Cell): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]));
}

/** Infinite if there are no `cells`. */
export function distanceTo(cells: readonly Cell[], cell: Cell): number {
  return cells.reduce((least, one) => Math.min(least, distance(one, cell)), Infinity);
}

export function shifted(cell: Cell, by: Cell): Cell {
  return [cell[0] + by[0], cell[1] + by[1]];
}

export function offsetBetween(from: Cell, to: Cell): Cell {
  return [to[0] - from[0], to[1] - from[1]];
}

/** The cells of the straight lines that join `points`, in order. */
export function lineThrough(points: readonly Cell[]): Cell[] {
  return points.flatMap((to, index) => {
    const from = points[index - 1];
    if (!from) return [to];
    const [length, [down, right]] = [distance(from, to), offsetBetween(from, to)];
    return Array.from({ length }, (_, step) => {
      const part = (step + 1) / length;
      return shifted(from, [Math.round(down * part), Math.round(right * part)]);
    });
  });
}

/** The ends of a line, and the cells at which it turns. */
export function cornersOf(line: readonly Cell[]): Cell[] {
  return line.filter((cell, index) => {
    const [before, after] = [line[index - 1], line[index + 1]];
    if (!before || !after) return true;
    return distance(offsetBetween(before, cell), offsetBetween(cell, after)) > 0;
  });
}

/** A canvas is rows of "." and "x", as in ALMANAC's files. */
export function canvasOf(cells: readonly Cell[]): string {
  const drawn = new Set(cells.map(([row, column]) => row * COLUMNS + column));
  const rowAt = (row: number) =>
    Array.from({ length: COLUMNS }, (_, column) => (drawn.has(row * COLUMNS + column) ? 'x' : '.'));
  return Array.from({ length: ROWS }, (_, row) => rowAt(row).join('')).join('\n');
}

/** The drawn cells of a canvas of any size. */
export function cellsOf(canvas: string): Cell[] {
  return canvas
    .split('\n')
    .flatMap((marks, row) => [...marks.matchAll(/x/g)].map(({ index }): Cell => [row, index]));
}

export function without(cells: readonly Cell[], others: readonly Cell[]): Cell[] {
  const taken = new Set(others.map(String));
  return cells.filter((cell) => !taken.has(String(cell)));
}
