import type { Blame } from '../../events/blame';
import type { Violation } from '../../events/readings';

/** Whether a measurement has replaced the guess at a violation's line. Where no sentence matters, a missing rule stands. */
export function supersedes(blame: Blame | undefined, { kind, prompt }: Violation): boolean {
  if (blame?.failure.kind !== kind) return false;
  return (
    blame.outcome === 'found' || (blame.outcome === 'no-sentence' && prompt?.relation === 'invited')
  );
}
