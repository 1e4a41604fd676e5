import { type Cell, distanceTo } from './grid';

const BEST = 3;

/** 3 on the route, 2 beside it, 1 two cells away, and else 0. */
function cellScore(route: readonly Cell[], cell: Cell): number {
  return Math.max(0, BEST - distanceTo(route, cell));
}

/** ALMANAC's drawing accuracy. An empty canvas has 0. */
export function accuracyOf(route: readonly Cell[], drawn: readonly Cell[]): number {
  const total = drawn.reduce((sum, cell) => sum + cellScore(route, cell), 0);
  return drawn.length === 0 ? 0 : total / (BEST * drawn.length);
}

/** The share of the route's cells that have a drawn cell on or beside them. */
export function coverageOf(route: readonly Cell[], drawn: readonly Cell[]): number {
  const covered = route.filter((cell) => distanceTo(drawn, cell) <= 1);
  return route.length === 0 ? 0 : covered.length / route.length;
}

/** Rounded down, so that a figure that misses its threshold never looks as if it met it. */
export function showScore(share: number): string {
  return `${Math.floor(share * 1000 + 1e-9) / 10}%`;
}
