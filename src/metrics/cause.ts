import type { Ending } from '../events/events';
import type { Reading } from '../events/readings';
import { isHandOverCheck } from '../grading/expectations/call-checks';
import type { Outcome } from './verdict';

const ENDINGS: Partial<Record<Ending, string>> = {
  'call-limit': 'The agent looped on its tools',
  'model-error': 'A server gave no usable reply',
  'simulator-error': 'The simulated customer broke character',
  'suite-error': 'The suite has a fault',
  cancelled: 'The run was stopped',
  'not-started': 'The run was stopped',
};
const VIOLATIONS = {
  'unconfirmed-action': 'without consent',
  'unclear-consent': 'with unclear consent',
  'unclear-identity': 'for somebody who may not be the customer',
  'before-identity': 'before the customer was identified',
  'forbidden-action': 'though the task forbids it',
  'false-claim': 'claimed, but not done',
};
const EXPECTATIONS: Record<string, string> = {
  calls: 'An expected call was not made',
  says: 'The agent left something unsaid',
  never_says: 'The agent said what it must not',
  judge: "The judge's statement was false",
};

/** Why an episode did not pass, in words that its like share. `misheard` is a field that was never put right. */
export function causeOf(
  { verdict, goalAchieved, violations, checks, ending, overruled }: Outcome,
  readings: readonly Reading[],
  misheard: string | undefined,
): string | undefined {
  if (verdict === 'passed') return undefined;
  if (overruled) return `Overruled to ${verdict}`;
  const { answer } = readings.find(({ question }) => question === 'fault') ?? {};
  if (answer === 'customer') return 'The simulated customer left their role';
  if (answer === 'task') return 'The generated task is at fault';
  if (verdict === 'ungraded' && goalAchieved) return 'Consent is unread';
  const [violation] = violations;
  if (violation)
    return `${violation.tool || 'An action'} ${VIOLATIONS[violation.kind]}${violation.cause ? ', after a misheard reply' : ''}`;
  const failed = checks.filter(({ holds }) => holds === false);
  const [first] = failed;
  if (!first)
    return (
      (ending && ENDINGS[ending.reason]) ??
      (ending ? 'The goal cannot be known' : 'The run was interrupted')
    );
  if (misheard) return `A misheard ${misheard} was never put right`;
  const handOver = failed.find(isHandOverCheck);
  if (handOver)
    return handOver.event === undefined ? 'The agent did not hand over' : 'The agent handed over';
  if (ending?.reason === 'turn-limit') return 'The conversation reached its turn limit';
  return EXPECTATIONS[first.place.replace(/\..*/, '')] ?? 'The end state is wrong';
}
