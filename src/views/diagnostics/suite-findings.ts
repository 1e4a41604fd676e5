import { groupBy } from '../../base/data/collections';
import { memoize } from '../../base/data/memoize';
import { type Finding, isError, warning } from '../../base/text/finding';
import { outcomeFindings } from '../../formats/reports/outcome-findings';
import { showMark } from '../../metrics/marks';
import { thresholdFindings } from '../../metrics/threshold-findings';
import { kindOfFile } from '../../suite/find';
import { marked } from '../marks';
import { currentOf, resultsOf, type Standing, type SuiteState } from '../standing';
import type { TaskOutline } from '../worker/outline';
import { brokenRulesOn } from './broken-rules';
import { misalignmentsOn } from './misalignments';

/** A finding about a result can open the episode that it comes from. */
export type SuiteFinding = Finding & { outcome?: Standing };

/** What is wrong with a suite's files, and what went wrong when its tasks last ran. */
export function findingsOf(state: SuiteState): SuiteFinding[] {
  const { outline } = state;
  const results = outline.tasks.flatMap((task) =>
    resultsOf(state, task.id).flatMap((outcome) => resultFindings(task, outcome)),
  );
  const all = [
    ...results,
    ...outline.tasks.flatMap((task) => outdatedMark(task, resultsOf(state, task.id))),
    ...brokenRulesOn(state).filter(({ sentence }) => !sentence),
    ...missedThresholdsOn(state),
    ...misalignmentsOn(state).map(({ onTask }) => onTask),
    ...outline.findings,
  ];
  // Trials of a task often fail alike, and the newest speaks for them.
  const alike = groupBy(all, (one) => `${one.file}:${one.line}:${one.column} ${one.message}`);
  return [...alike.values()].flatMap((own) => own.slice(0, 1));
}

/** Places come from the file as it is now, so a failure follows its expectation through edits. */
function resultFindings(task: TaskOutline, outcome: Standing): SuiteFinding[] {
  if (!task.canRun) return [];
  const { offline, backend, stale, excuse } = outcome;
  // A forbidden call is told on its own expectation.
  const violations = outcome.violations.filter(({ kind }) => kind !== 'forbidden-action');
  const own = outcomeFindings({ ...outcome, violations }, task).map(
    (finding): SuiteFinding => ({
      ...finding,
      message: `${marked(titleOf(finding), { offline, backend, stale, excuse })}: ${finding.message}`,
      severity: stale || excuse ? 'info' : finding.severity,
      outcome,
    }),
  );
  return stale ? own : [...own, ...outcome.faults];
}

function outdatedMark({ id, location, marks }: TaskOutline, results: readonly Standing[]) {
  const [first] = results;
  const passes = results.every(({ verdict, stale }) => verdict === 'passed' && !stale);
  if (!marks?.known_failure || !first || !passes) return [];
  const message = showMark({
    task: id,
    mark: 'known_failure',
    reason: marks.known_failure,
    passes,
  });
  return warning(location, 'known-failure-passes', first.offline ? `Offline: ${message}` : message);
}

function titleOf(finding: Finding): string {
  if (isError(finding)) return 'Failed';
  return finding.rule === 'ungraded' ? 'Ungraded' : 'Warning';
}

/** The metrics past their thresholds, over the newest results that the last edit has left standing. */
const missedThresholdsOn = memoize((state: SuiteState) => {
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
