import type { GridCell } from '../events/board';
import { cellsIn, distance } from '../mind/local/stroke';
import { tokens } from '../text/mentions';

const FULL_MARKS = 3;

/** The F1 of the words that two texts share, each word counted as often as both have it. */
export function wordSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [tokens(predicted), tokens(truth)];
  const total = mine.length + theirs.length;
  if (total === 0) return Number(predicted.trim() === truth.trim());
  let shared = 0;
  for (const word of mine) {
    const at = theirs.indexOf(word);
    if (at >= 0) shared += theirs.splice(at, 1).length;
  }
  return (2 * shared) / total;
}

/** The Map Task's drawing accuracy, of `cells` against `route`. */
export function nearness(cells: readonly GridCell[], route: readonly GridCell[]): number {
  const marks = (cell: GridCell) =>
    route.reduce((best, other) => Math.max(best, FULL_MARKS - distance(cell, other)), 0);
  const total = cells.reduce((sum, cell) => sum + marks(cell), 0);
  return cells.length > 0 ? total / (FULL_MARKS * cells.length) : 0;
}

/** One right cell has a perfect accuracy, so the true stroke is also scored against the predicted one. */
export function strokeSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [cellsIn(predicted), cellsIn(truth)];
  const [accuracy, coverage] = [nearness(mine, theirs), nearness(theirs, mine)];
  return accuracy > 0 ? (2 * accuracy * coverage) / (accuracy + coverage) : 0;
}
