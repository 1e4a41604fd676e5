import type { Condition } from '../../src/events/matrix';
import type { Verdict } from '../../src/events/readings';

export type Status = Verdict | 'running';

export interface Row {
  id: string;
  condition: Condition & { backend?: string };
  status: Status;
  cause?: string;
  overruled?: boolean;
}

const MARKS: Record<Status, string> = { passed: '✓', failed: '✕', ungraded: '?', running: '…' };
export const WORDS: Record<Status, string> = {
  passed: 'Passed',
  failed: 'Failed',
  ungraded: 'Ungraded',
  running: 'Running',
};

/** The status of a check, which is null if it could not be decided. */
export function statusOf(holds: boolean | null): Verdict {
  if (holds === null) return 'ungraded';
  return holds ? 'passed' : 'failed';
}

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
