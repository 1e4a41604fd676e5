import type { Verdict } from '../events/readings';
import type { Digest } from './summary';
import type { Outcome } from './verdict';

export type Tally = Record<Verdict, number>;

/** Of the `planned` episodes, those that are not among the outcomes are ungraded. */
export function tally(outcomes: readonly Pick<Outcome, 'verdict'>[], planned = 0): Tally {
  const counts = { passed: 0, failed: 0, ungraded: Math.max(0, planned - outcomes.length) };
  for (const { verdict } of outcomes) counts[verdict]++;
  return counts;
}

/** How many of the `planned` episodes a run does not hold. */
export function missingFrom(digests: readonly Digest[], planned: number): number {
  return Math.max(0, planned - digests.filter(({ missing }) => !missing).length);
}

/** "1 passed, 0 failed, 9 ungraded (1 of 10 graded)". Ungraded episodes are always told. */
export function showTally({ passed, failed, ungraded }: Tally): string {
  const graded = `${passed} passed, ${failed} failed`;
  if (ungraded === 0) return graded;
  return `${graded}, ${ungraded} ungraded (${passed + failed} of ${passed + failed + ungraded} graded)`;
}
