import { memoize } from '../../base/data/memoize';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { marked } from '../marks';
import { currentOf, type SuiteState } from '../standing';

/** The metrics past their thresholds, over the newest results that the last edit has left standing. */
export const missedThresholdsOn = memoize((state: SuiteState) => {
  const { tasks, metrics } = state.outline;
  return thresholdFindings(currentOf(state), { tasks }, metrics).map(
    ({ source: outcome, ...finding }) => ({
      ...finding,
      outcome,
      message: `${marked('Threshold', { offline: outcome.offline })}: ${finding.message}`,
    }),
  );
});
