import type { Verdict } from '../events/readings';
import type { Outcome } from './verdict';

export type Tally = Record<Verdict, number>;

export function tally(outcomes: readonly Pick<Outcome, 'verdict'>[]): Tally {
  const counts = { passed: 0, failed: 0, ungraded: 0 };
  for (const { verdict } of outcomes) counts[verdict]++;
  return counts;
}

/** "1 passed, 0 failed, 9 ungraded (1 of 10 graded)". Ungraded episodes are always told. */
export function showTally({ passed, failed, ungraded }: Tally): string {
  const graded = `${passed} passed, ${failed} failed`;
  if (ungraded === 0) return graded;
  return `${graded}, ${ungraded} ungraded (${passed + failed} of ${passed + failed + ungraded} graded)`;
}
