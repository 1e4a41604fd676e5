import { cellsIn } from '../../metrics/mind/local/stroke';
import { accuracyOf } from '../../world/domains/map-task/score';

/** One right cell has a perfect accuracy, so the true stroke is also scored against the predicted one. */
export function strokeSimilarity(predicted: string, truth: string): number {
  const [mine, theirs] = [cellsIn(predicted), cellsIn(truth)];
  const [forward, back] = [accuracyOf(theirs, mine), accuracyOf(mine, theirs)];
  return forward > 0 ? (2 * forward * back) / (forward + back) : 0;
}
