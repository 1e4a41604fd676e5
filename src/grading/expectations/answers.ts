// What a task expects of the agent's answer to one fixed line.

import { excerpt } from '../../base/text/wording';
import type { Check, EpisodeEvent } from '../../events/events';
import { eventsOf, isTurn } from '../../events/run';
import type { AnswerExpectations, Expectations } from '../../suite/suite';
import { checkCalls, checkNever } from './call-checks';
import type { TaskRules } from './end-state';
import { checkNeverSays, checkSays } from './word-checks';

/** The events from `from` on that make up one answer, and the index of its last words. */
interface Answer {
  from: number;
  events: readonly EpisodeEvent[];
  spoken: number;
}

/** One of the judge's statements. `settle` makes the task's check from the ruling on it. */
export interface Statement {
  place: string;
  text: string;
  /** The indexes of the only events that it is about. If there are none, it cannot be ruled on. */
  about?: number[];
  settle(check: Check): Check;
}

/** All that the lines expect, but for their statements. */
export function checkAnswers(rules: TaskRules, conversation: readonly EpisodeEvent[]): Check[] {
  return rules.task.expect.answers.flatMap((expected) => {
    const answer = answerTo(expected, conversation);
    const events = answer?.events ?? [];
    return [
      // A call was due as soon as the answer began.
      ...checkCalls(rules, expected, events).map((check) =>
        check.holds === false ? { ...check, event: check.event ?? 0 } : check,
      ),
      ...checkSays(expected, events),
      ...checkNever(rules, expected, events),
      ...checkNeverSays(expected, events),
    ].map((check) => onLine(check, expected, answer));
  });
}

/** The statements of the task and of its lines, which share one question. */
export function statementsOf(expect: Expectations, events: readonly EpisodeEvent[]): Statement[] {
  const listed = (texts: readonly string[]) =>
    texts.map((text, index) => ({ place: `judge.${index}`, text, settle: (one: Check) => one }));
  const ofLines = expect.answers.flatMap((expected) => {
    const answer = answerTo(expected, events);
    const about = answer?.events.flatMap((event, at) =>
      event.type === 'message' || event.type === 'result' ? answer.from + at : [],
    );
    const settle = (check: Check) => onLine(check, expected, answer);
    return listed(expected.judge).map((one) => ({ ...one, about: about ?? [], settle }));
  });
  return [...listed(expect.judge), ...ofLines];
}

function answerTo(
  { line, said, repeats }: AnswerExpectations,
  events: readonly EpisodeEvent[],
): Answer | undefined {
  const lines = eventsOf(events, 'message').filter((one) => one.by === 'user' && one.said);
  // A customer in a log, or one whom the user played, did not follow the script.
  const isUnscripted = lines
    .slice(0, line)
    .some(({ index, typed }) => index !== undefined || typed);
  const asked = isUnscripted
    ? lines.filter((one) => one.said.trim() === said)[repeats]
    : lines[line - 1];
  if (!asked) return undefined;
  const next = (by: string, after: number) =>
    events.findIndex((one, at) => at > after && one.type === 'message' && one.by === by);
  const from = next('agent', events.indexOf(asked));
  if (from < 0) return undefined;
  const end = next('user', from);
  const own = events.slice(from, end < 0 ? undefined : end);
  return { from, events: own, spoken: from + Math.max(0, own.findLastIndex(isTurn)) };
}

/** A check of one answer, as one of the whole conversation. */
function onLine(check: Check, { line, said }: AnswerExpectations, answer?: Answer): Check {
  const quoted = `"${excerpt(said, 60)}"`;
  const named = {
    place: `${check.place}.line${line}`,
    title: `${check.title}, in answer to ${quoted}`,
  };
  if (!answer)
    return { ...named, holds: null, detail: `The conversation has no answer to ${quoted}.` };
  if (check.holds !== false) return { ...check, ...named };
  const event = check.event === undefined ? answer.spoken : answer.from + check.event;
  return { ...check, ...named, detail: `In answer to ${quoted}: ${check.detail}`, event };
}
