import { memoize } from '../../base/data/memoize';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { kindOfFile } from '../../suite/find';
import { marked } from '../marks';
import { currentOf, type SuiteState } from '../standing';

/** The metrics past their thresholds, over the newest results that the last edit has left standing. */
export const missedThresholdsOn = memoize((state: SuiteState) => {
  const { tasks, metrics, files } = state.outline;
  // A figure of the whole concerns no line of the prompt, so it goes where its threshold is set.
  const whole = files.find((file) => kindOfFile(file) === 'config');
  return thresholdFindings(currentOf(state), { tasks, whole }, metrics).map(
    ({ source: outcome, ...finding }) => ({
      ...finding,
      outcome,
      message: `${marked('Threshold', { offline: outcome.offline })}: ${finding.message}`,
    }),
  );
});
