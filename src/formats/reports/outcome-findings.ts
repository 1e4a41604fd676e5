import { error, type Finding, type Location, warning } from '../../base/text/finding';
import type { Violation } from '../../events/readings';
import { explainCheck } from '../../grading/explain';
import type { Outcome } from '../../metrics/verdict';

interface TaskPlaces {
  location: Location;
  places?: Readonly<Record<string, Location>>;
}

/** What went wrong in one episode: each failure and warning, or else the reason for its verdict. */
export function outcomeFindings(
  { verdict, reason = '', checks, violations, warnings }: Outcome,
  { location, places = {} }: TaskPlaces,
  placeOf: (violation: Violation) => Location = () => location,
): Finding[] {
  const failures = [
    ...checks
      .filter(({ holds }) => holds === false)
      .map((check) =>
        error(places[check.place] ?? location, 'failed', explainCheck(check).join('\n')),
      ),
    ...violations.map((violation) => error(placeOf(violation), violation.kind, violation.detail)),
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
