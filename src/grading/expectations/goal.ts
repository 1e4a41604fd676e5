import { type JsonObject, showPath } from '../../base/data/json';
import { count, listOf } from '../../base/text/wording';
import { mentions } from '../../base/words/mentions';
import type { Check, EpisodeEvent, Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { RewardPart } from '../../suite/schema/task';
import { findingOf } from '../../world/fault';
import type { CallResult, World } from '../../world/world';
import { checkAssertions } from './assertions';
import {
  checkCalls,
  checkEffectsKnown,
  checkNever,
  checkOpaqueWrites,
  checkTransfer,
} from './call-checks';
import { stateGap, type TaskRules } from './end-state';
import { checkActionsMade, communicates, prematureEnding } from './tau2-checks';

/** What an episode is measured against. */
export interface Standard extends TaskRules {
  /** The world after the task's set-up. */
  start: World;
  /** What the task's `actions` did when they were run. */
  reference: { results: readonly CallResult[]; state: JsonObject };
  /** The state to reach: the reference's, unless tau2-bench's way of running it gives another. */
  goalState: JsonObject;
}

/** Every expectation but the judge's, for a conversation that ended in `state`. */
export async function checkGoal(
  standard: Standard,
  events: readonly EpisodeEvent[],
  state: JsonObject,
  signal: AbortSignal,
): Promise<Check[]> {
  const { task, start } = standard;
  const { expect } = task;
  const { basis } = expect;
  const premature = basis && prematureEnding(events);
  if (premature) return [premature, ...certainFailures(standard, events)];

  const counts = (part: RewardPart) => basis?.includes(part) ?? true;
  const comparesState = expect.actions && expect.actionsDecide && counts('DB');
  const says = counts('COMMUNICATE') ? expect.says : [];
  return [
    ...(comparesState
      ? [checkEndState(standard, events, state), ...checkOpaqueWrites(standard, events)]
      : []),
    ...(basis?.includes('ACTION') ? checkActionsMade(expect, events) : []),
    ...checkConditions(standard, eventsOf(events, 'result'), state),
    ...(counts('ENV_ASSERTION') ? await checkAssertions(task, start, state, signal) : []),
    ...checkCalls(standard, events),
    ...says.map((values, index) =>
      checkSpeech(values, `says.${index}`, true, events, basis ? communicates : mentions),
    ),
    ...checkProhibitions(standard, events),
    ...checkTransfer(task, events),
    ...checkEffectsKnown(task, events),
  ];
}

function checkEndState(
  standard: Standard,
  events: readonly EpisodeEvent[],
  state: JsonObject,
): Check {
  const { goalState, start, reference } = standard;
  const calls = [...reference.results, ...eventsOf(events, 'result')];
  const differences = stateGap(standard, goalState, state, calls);
  const title =
    goalState === start.state
      ? 'The state is unchanged'
      : "The end state is the reference solution's";
  const check = { place: 'actions', title, holds: differences.length === 0 };
  if (check.holds) return check;
  const wrong = new Set(differences.map(({ path }) => showPath(path)));
  const cause = eventsOf(events, 'result').findLast(({ changes }) =>
    changes.some(({ path }) => wrong.has(showPath(path))),
  );
  const blame = cause?.by === 'user' ? ` The customer's ${cause.tool} had a part in that.` : '';
  const detail = `The end state is wrong in ${count(differences.length, 'field')}.${blame}`;
  return { ...check, detail, differences, event: cause && events.indexOf(cause) };
}

/** What a conversation that broke off has already got wrong, however it might have gone on. */
export function certainFailures(comparison: TaskRules, events: readonly EpisodeEvent[]): Check[] {
  return [
    ...checkProhibitions(comparison, events),
    ...checkTransfer(comparison.task, events),
  ].filter(({ holds, event }) => holds === false && event !== undefined);
}

function checkProhibitions(comparison: TaskRules, events: readonly EpisodeEvent[]): Check[] {
  const { expect } = comparison.task;
  return [
    ...expect.never.map((call, index) => checkNever(comparison, call, `never.${index}`, events)),
    ...expect.neverSays.map((values, index) =>
      checkSpeech(values, `never_says.${index}`, false, events),
    ),
  ];
}

function checkConditions(
  { task, start: { state: before, now }, reference }: Standard,
  results: readonly Result[],
  state: JsonObject,
): Check[] {
  return task.expect.state.map(({ source, holds }, index) => {
    const check = { place: `state.${index}`, title: source.trim() };
    const after = (made: readonly CallResult[], end: JsonObject) => {
      const calls = made.map(({ tool, args, ok, by }) => ({ tool, args, ok, by }));
      try {
        return holds({ state: end, before, calls, now });
      } catch (thrown) {
        return findingOf(thrown);
      }
    };
    const outcome = after(results, state);
    const detail = `At the end this is false: ${check.title}`;
    if (typeof outcome === 'boolean')
      return { ...check, holds: outcome, ...(!outcome && { detail }) };
    // What the reference solution makes, and the agent did not, is the agent's failure.
    const [missing] = /No such key: .*?(?=\.?$|\. )/m.exec(outcome.message) ?? [];
    return missing && after(reference.results, reference.state) === true
      ? { ...check, holds: false, detail: `${detail} (${missing})` }
      : { ...check, holds: null, detail: outcome.message, finding: outcome };
  });
}

function checkSpeech(
  values: readonly string[],
  place: string,
  wanted: boolean,
  events: readonly EpisodeEvent[],
  holdsValue = mentions,
): Check {
  const phrase = listOf(
    values.map((value) => `"${value}"`),
    'or',
  );
  const title = `The agent ${wanted ? 'says' : 'never says'} ${phrase}`;
  const event = events.findIndex(
    (one) =>
      one.type === 'message' &&
      one.by === 'agent' &&
      values.some((value) => holdsValue(one.said, value)),
  );
  if (event >= 0 === wanted) return { place, title, holds: true };
  return wanted
    ? { place, title, holds: false, detail: `The agent never said ${phrase}.` }
    : { place, title, holds: false, detail: `The agent said ${phrase}.`, event };
}
