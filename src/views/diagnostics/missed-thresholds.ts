import { memoize } from '../../base/data/memoize';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { currentOf } from '../../store/latest';
import { marked } from '../marks';
import type { SuiteState } from '../suites';

/** The metrics past their thresholds, over the newest results that the last edit has left standing. */
export const missedThresholdsOn = memoize(
  ({ outline: { tasks, prompt, metrics }, latest }: SuiteState) => {
    const first = prompt[0]?.file;
    const all = thresholdFindings(currentOf(latest, tasks), { tasks, prompt: first }, metrics).map(
      ({ source: outcome, ...finding }) => ({
        ...finding,
        outcome,
        message: `${marked('Threshold', { offline: outcome.offline })}: ${finding.message}`,
      }),
    );
    return {
      tasks: all.filter(({ file }) => file !== first),
      prompt: all.filter(({ file }) => file === first),
    };
  },
);
