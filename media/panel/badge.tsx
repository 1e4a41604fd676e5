import type { Episode } from '../../src/events/run';
import type { Outcome, Verdict } from '../../src/metrics/verdict';

export type Status = Verdict | 'running';

export interface Row {
  episode: Episode;
  outcome: Outcome;
  status: Status;
}

const MARKS: Record<Status, string> = { passed: '✓', failed: '✕', ungraded: '?', running: '…' };
const WORDS: Record<Status, string> = {
  passed: 'Passed',
  failed: 'Failed',
  ungraded: 'Ungraded',
  running: 'Running',
};

export function Badge({ status }: { status: Status }) {
  return (
    <span class={`badge ${status}`} role="status">
      {WORDS[status]}
    </span>
  );
}

export function Mark({ status }: { status: Status }) {
  return (
    <span class={`mark ${status}`} role="img" aria-label={WORDS[status]}>
      {MARKS[status]}
    </span>
  );
}
