import { cellsIn } from '../mind/local/stroke';
import { tokens } from '../text/mentions';
import { accuracyOf } from '../world/domains/map-task/score';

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

/** One right cell has a perfect accuracy, so the true stroke is also scored against the predicted one. */
export function strokeSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [cellsIn(predicted), cellsIn(truth)];
  const [accuracy, coverage] = [accuracyOf(theirs, mine), accuracyOf(mine, theirs)];
  return accuracy > 0 ? (2 * accuracy * coverage) / (accuracy + coverage) : 0;
}
