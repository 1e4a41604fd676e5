import { memoize } from '../../base/data/memoize';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { currentOf } from '../../store/latest';
import { marked } from '../marks';
import type { SuiteState } from '../suites';

/** The metrics past their thresholds, over the newest results that the last edit has left standing. */
export const missedThresholdsOn = memoize(({ outline: { tasks, metrics }, latest }: SuiteState) =>
  thresholdFindings(currentOf(latest, tasks), { tasks }, metrics).map(
    ({ source: outcome, ...finding }) => ({
      ...finding,
      outcome,
      message: `${marked('Threshold', { offline: outcome.offline })}: ${finding.message}`,
    }),
  ),
);
