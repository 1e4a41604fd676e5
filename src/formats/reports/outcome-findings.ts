import { error, type Finding, type Location, warning } from '../../base/text/finding';
import type { Check } from '../../events/events';
import type { Violation } from '../../events/readings';
import { explainCheck } from '../../grading/explain';
import type { Outcome } from '../../metrics/verdict';

interface TaskPlaces {
  location: Location;
  places?: Readonly<Record<string, Location>>;
}

/** The checks that failed. One of `keeps` only repeats its violation, and is left out. */
export function failedChecks({
  checks,
  violations,
}: Pick<Outcome, 'checks' | 'violations'>): Check[] {
  return checks.filter(
    (check) => check.holds === false && !violations.some((one) => repeats(check, one)),
  );
}

/** Where the task asks for what was violated, or else the task itself. */
export function placeInTask(
  violation: Violation,
  { checks }: Outcome,
  { location, places }: TaskPlaces,
): Location {
  return places?.[checks.find((check) => repeats(check, violation))?.place ?? ''] ?? location;
}

function repeats({ place, detail }: Check, violation: Violation): boolean {
  return place.startsWith('keeps.') && detail === violation.detail;
}

/** What went wrong in one episode: each failure and warning, or else the reason for its verdict. */
export function outcomeFindings(
  outcome: Outcome,
  task: TaskPlaces,
  /** What a violation's finding is to have in place of the usual. */
  adapt?: (violation: Violation) => Partial<Finding>,
): Finding[] {
  const { verdict, reason = '', violations, warnings } = outcome;
  const { location, places = {} } = task;
  const failures = [
    ...failedChecks(outcome).map((check) =>
      error(places[check.place] ?? location, 'failed', explainCheck(check).join('\n')),
    ),
    ...violations.map((one) => ({
      ...error(placeInTask(one, outcome, task), one.kind, one.detail),
      ...adapt?.(one),
    })),
  ];
  const whole =
    verdict === 'failed'
      ? error(location, 'failed', reason)
      : warning(location, 'ungraded', reason);
  return [
    ...(failures.length > 0 || verdict === 'passed' ? failures : [whole]),
    ...warnings.map(({ kind, detail }) => warning(location, kind, detail)),
  ];
}
