import type { Outcome, Verdict } from './verdict';

export type Tally = Record<Verdict, number>;

/** A figure with an empty denominator is null, never 0 or 1. */
export interface Metric {
  value: number | null;
  n: number;
}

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

export function metricsOf(outcomes: readonly Outcome[]): Record<string, Metric> {
  const known = outcomes.filter(({ goalAchieved }) => goalAchieved !== null);
  const achieved = known.filter(({ goalAchieved }) => goalAchieved);
  return {
    success: { value: known.length > 0 ? achieved.length / known.length : null, n: known.length },
  };
}
