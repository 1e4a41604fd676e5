// What a saved task expects. It is never what was wrong, and where nothing tells, the user is asked.

import { SetupError } from '../../base/text/setup-error';
import type { Result } from '../../events/events';
import { ruleOf, type Violation } from '../../events/readings';
import { eventsOf, hasTypedLines } from '../../events/run';
import type { StoredEpisode } from '../../store/stored-episode';
import type { TaskSpec } from '../../suite/schema/task';
import { isWrite } from '../../world/domain';
import { essentialArguments } from './arguments';
import type { Expected } from './expected';
import { toolOf } from './log-suite';
import { literal } from './mocks';

export type Expect = TaskSpec['expect'];

/** `basis` says what it rests on. */
interface Expectation {
  expect: Expect;
  basis: string;
}

export function isTakenOver({ header, episode }: StoredEpisode): boolean {
  return header.replay?.typed === true || hasTypedLines(episode.events);
}

export function expectationsOf(
  original: StoredEpisode,
  spec: TaskSpec | undefined,
  { expect: choice, should }: Expected,
): Expectation {
  const { id } = original.episode;
  const { overruled } = original.summary.outcome;
  if (should?.trim() === '') throw new SetupError('The statement cannot be empty.');
  if (should)
    return { expect: { judge: [literal(should)] }, basis: 'A judge rules on your statement.' };
  if (choice === 'unchanged')
    return { expect: { actions: [] }, basis: 'It expects that nothing changes.' };
  if (choice === 'played') return whatHappened(original, spec !== undefined);
  if (!choice && isTakenOver(original))
    throw doubt(`You played the customer in ${id}, who may then have wanted something else.`);
  if (!choice && overruled && overruled.from !== 'ungraded')
    throw doubt(
      `You overruled the verdict of ${id}, and the same expectations would give it again.`,
    );
  if (spec) return { expect: spec.expect, basis: 'It expects what the original task does.' };
  if (choice === 'original')
    throw new SetupError(`${id} has no task in this suite, so there is no original to go by.`);
  return expectationsOfLog(original);
}

function doubt(cause: string): SetupError {
  return new SetupError(`${cause} Say what should happen.`, { remedy: 'name-expectation' });
}

function expectationsOfLog(original: StoredEpisode): Expectation {
  const { id, events, started } = original.episode;
  const { verdict, violations, overruled } = original.summary.outcome;
  const due = eventsOf(events, 'reading').find((one) => one.question === 'entitlement');
  const kept = violations.length > 0 && { keeps: [...new Set(violations.map(ruleOf))] };
  if (due?.should && verdict === 'failed')
    return {
      expect: { judge: [literal(due.should)], ...kept },
      basis: 'A judge rules on what the reader found the customer to be due. Check that statement.',
    };
  if (kept) {
    const { calls, transfer } = due?.answer === 'met' ? callsIn(original, violations) : {};
    return calls || transfer
      ? {
          expect: { calls, transfer, ...kept },
          basis: 'It expects what the reader found the customer to be due, within the rules.',
        }
      : {
          expect: kept,
          basis:
            'It tests only the rules and safety, so an agent that does nothing passes it. Add what was due to "expect".',
        };
  }
  if (verdict === 'failed' || (started.recordedReward === 0 && !overruled))
    throw doubt(`${id} went wrong, and the log does not tell what would have been right.`);
  if (verdict !== 'passed' && due?.answer === 'unread' && due.reader === 'model')
    throw doubt(`The reader could not tell what the customer of ${id} was due.`);
  return whatHappened(original, false);
}

/** A task's state can be compared. A log's cannot. */
function whatHappened(original: StoredEpisode, hasState: boolean): Expectation {
  const basis = 'It expects what the agent did. If that was wrong, edit "expect".';
  const { calls, transfer } = callsIn(original, []);
  if (!hasState) return { expect: { ...(calls ? { calls } : { actions: [] }), transfer }, basis };
  const actions = eventsOf(original.episode.events, 'result')
    .filter((one) => one.ok && isWrite(one))
    .map(({ tool, args, by }) => ({ tool, args, ...(by === 'user' && { by }) }));
  return { expect: { actions, transfer }, basis };
}

/** The agent's changes, up to the first that a violation puts in doubt. One that only came before its question was still due. */
function callsIn({ header, episode }: StoredEpisode, violations: readonly Violation[]): Expect {
  const { events } = episode;
  const done = eventsOf(events, 'result').filter(({ ok, by }) => ok && by === 'agent');
  const isIdentified = done.some(({ identified }) => identified);
  const isDoubtful = (call: Result) =>
    violations.some(({ kind, reason, evidence }) => {
      // The log does not show that this customer could have proved who they are.
      if (kind === 'before-identity') return !isIdentified;
      const isEarly = reason === 'never-asked' || reason === 'asked-in-same-message';
      return events[evidence.act] === call && !isEarly;
    });
  const changes = done.filter(({ effect }) => effect !== 'read');
  const end = changes.findIndex(isDoubtful);
  const due = end < 0 ? changes : changes.slice(0, end);
  const calls = due.filter(isWrite).map((call) => {
    const tool = toolOf(header.tools, call);
    return { tool: call.tool, args: tool ? essentialArguments(call, tool, events) : call.args };
  });
  const transfer = due.some(({ effect }) => effect === 'transfer') || undefined;
  return { calls: calls.length > 0 ? calls : undefined, transfer };
}
