import { tokens } from './tokens';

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
