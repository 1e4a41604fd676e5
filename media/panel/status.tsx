import type { Verdict } from '../../src/events/readings';

export type Status = Verdict | 'running' | 'waiting' | 'stopped';

export const WORDS: Record<Status, string> = {
  passed: 'Passed',
  failed: 'Failed',
  ungraded: 'Ungraded',
  running: 'Running',
  waiting: 'Not finished',
  stopped: 'Stopped',
};

/** The status of a check, which is null if it could not be decided. */
export function statusOf(holds: boolean | null): Verdict {
  if (holds === null) return 'ungraded';
  return holds ? 'passed' : 'failed';
}

export function Badge({ status, word = WORDS[status] }: { status: Status; word?: string }) {
  return (
    <strong class={`badge ${status}`} role="status">
      {word}
    </strong>
  );
}

export function Mark({ status, word = WORDS[status] }: { status: Status; word?: string }) {
  return <span class={`mark ${status}`} role="img" aria-label={word} />;
}

export function Tags({ of }: { of: readonly (string | false | undefined)[] }) {
  return (
    <>
      {of.filter(Boolean).map((tag) => (
        <span key={tag} class="tag">
          {tag}
        </span>
      ))}
    </>
  );
}
