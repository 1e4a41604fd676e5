import { pathsOverlap } from '../../../src/base/data/json';
import type { Check, EpisodeEvent } from '../../../src/events/events';
import type { Violation } from '../../../src/events/readings';
import { failedChecks } from '../../../src/formats/reports/outcome-findings';
import type { Graded } from '../../../src/metrics/verdict';

/** One thing that is wrong with an episode. */
export interface Fault {
  sentence: string;
  /** It fails the episode. Any other is a warning, or leaves it ungraded. */
  fails: boolean;
  /** The index of the event at which it happened, if it was something done and not left undone. */
  event?: number;
  violation?: Violation;
  check?: Check;
}

/** Unless the episode passed, the first is what decided its verdict. */
export function faultsIn(graded: Graded, events: readonly EpisodeEvent[]): Fault[] {
  const { verdict, reason, violations, warnings, checks } = graded;
  const ofViolation = (violation: Violation): Fault => ({
    sentence: violation.detail,
    fails: violations.includes(violation),
    event: violation.evidence.act,
    violation,
  });
  const ofCheck = (check: Check): Fault => ({
    sentence: check.detail ?? check.title,
    fails: check.holds === false && verdict === 'failed',
    event: check.event ?? wrongWriteIn(events, check),
    check,
  });
  const faults = [
    ...violations.toSorted((a, b) => a.evidence.act - b.evidence.act).map(ofViolation),
    ...failedChecks(graded).map(ofCheck),
    ...checks.filter(({ holds }) => holds === null).map(ofCheck),
    ...warnings.map(ofViolation),
  ];
  const told = faults.find(({ sentence }) => sentence === reason);
  if (!reason || told?.fails) return faults;
  const first = told ?? { sentence: reason, fails: verdict === 'failed' };
  return [first, ...faults.filter((fault) => fault !== first)];
}

/** The first call that gave a field the wrong value which it ended with. */
function wrongWriteIn(events: readonly EpisodeEvent[], { differences = [] }: Check) {
  const writes = differences.map(({ path }) =>
    events.findLastIndex(
      (event) =>
        event.type === 'result' && event.changes.some((one) => pathsOverlap(one.path, path)),
    ),
  );
  return writes.filter((at) => at >= 0).sort((a, b) => a - b)[0];
}
