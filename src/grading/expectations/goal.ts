import { pairUp } from '../../base/data/collections';
import { isObject, type JsonObject, showPath } from '../../base/data/json';
import { count, sentence } from '../../base/text/wording';
import type { Check, EpisodeEvent, Result } from '../../events/events';
import { eventsOf } from '../../events/run';
import type { RewardPart } from '../../suite/schema/task';
import type { Task } from '../../suite/suite';
import { findTool } from '../../world/domain';
import { findingOf, SuiteFault } from '../../world/fault';
import { applyChanges } from '../../world/state';
import { type CallResult, callFunction, type World } from '../../world/world';
import { showCall, showSide } from '../explain';
import { scopesOf } from '../scope';
import { checkAnswers } from './answers';
import {
  checkCalls,
  checkEffectsKnown,
  checkNever,
  checkOf,
  checkOpaqueWrites,
  checkOrder,
  checkTransfer,
} from './call-checks';
import { argumentGap, sameTool, stateGap, type TaskRules } from './end-state';
import { checkRouting } from './routing';
import { checkActionsMade, communicates, prematureEnding } from './tau2-checks';
import { checkNeverSays, checkSays } from './word-checks';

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
  return [
    ...(comparesState
      ? [checkEndState(standard, events, state), ...checkOpaqueWrites(standard, events)]
      : []),
    ...(basis?.includes('ACTION') ? checkActionsMade(expect, events) : []),
    ...checkConditions(standard, events, state),
    ...(counts('ENV_ASSERTION') ? await checkAssertions(task, start, state, signal) : []),
    ...checkCalls(standard, expect, events),
    ...checkOrder(standard, events),
    ...(counts('COMMUNICATE') ? checkSays(expect, events, basis && communicates) : []),
    ...checkNever(standard, expect, events),
    ...checkNeverSays(expect, events),
    ...checkAnswers(standard, events),
    ...checkTransfer(standard, events),
    ...checkRouting(task, events),
    ...checkEffectsKnown(task, events),
  ];
}

const UNCHANGED = 'The state is unchanged';
const REACHED = "The end state is the reference solution's";

export function isEndStateCheck({ place, title }: Check): boolean {
  return place === 'actions' && (title === UNCHANGED || title === REACHED);
}

function checkEndState(
  standard: Standard,
  events: readonly EpisodeEvent[],
  state: JsonObject,
): Check {
  const { goalState, start, reference } = standard;
  const results = eventsOf(events, 'result');
  const differences = stateGap(standard, goalState, state, [...reference.results, ...results]);
  const title = goalState === start.state ? UNCHANGED : REACHED;
  if (differences.length === 0) return checkOf('actions', title);
  const wrong = new Set(differences.map(({ path }) => showPath(path)));
  const cause = results.findLast(({ changes }) =>
    changes.some(({ path }) => wrong.has(showPath(path))),
  );
  const blame = cause?.by === 'user' ? ` The customer's ${cause.tool} had a part in that.` : '';
  const detail = `The end state is wrong in ${count(differences.length, 'field')}.${blame}`;
  return checkOf('actions', title, { detail, differences, event: cause && events.indexOf(cause) });
}

/** What a conversation that broke off has already got wrong, however it might have gone on. */
export function certainFailures(rules: TaskRules, events: readonly EpisodeEvent[]): Check[] {
  return [
    ...checkNever(rules, rules.task.expect, events),
    ...checkNeverSays(rules.task.expect, events),
    ...checkAnswers(rules, events).filter(({ place }) => place.startsWith('never')),
    ...checkTransfer(rules, events),
  ].filter(({ holds, event }) => holds === false && event !== undefined);
}

function checkConditions(
  { task, start, reference }: Standard,
  events: readonly EpisodeEvent[],
  state: JsonObject,
): Check[] {
  return task.expect.state.map(({ source, holds }, index) => {
    const [place, title] = [`state.${index}`, source.trim()];
    const after = (made: readonly EpisodeEvent[], end: JsonObject) => {
      try {
        return holds(scopesOf(made, start)(made.length, end));
      } catch (thrown) {
        return findingOf(thrown);
      }
    };
    const outcome = after(events, state);
    const detail = `At the end this is false: ${title}`;
    if (typeof outcome === 'boolean') return checkOf(place, title, !outcome && { detail });
    // What the reference solution makes, and the agent did not, is the agent's failure.
    const [missing] = /No such key: .*?(?=\.?$|\. )/m.exec(outcome.message) ?? [];
    return missing && after(referenceEvents({ task, reference }), reference.state) === true
      ? checkOf(place, title, { detail: `${detail} (${missing})` })
      : { place, title, holds: null, detail: outcome.message, finding: outcome };
  });
}

/** The reference solution as a conversation of calls alone. */
export function referenceEvents({
  task,
  reference,
}: Pick<Standard, 'task' | 'reference'>): Result[] {
  return reference.results.map((result) => ({
    type: 'result',
    id: '',
    ...result,
    effect: findTool(task.tools, result.by, result.tool)?.info.effect,
  }));
}

/** The customer's writes that the reference solution lacks, if the goal is met without them. */
export async function strayCalls(
  standard: Standard,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Result[]> {
  const writes = eventsOf(events, 'result').filter(
    ({ by, changes }) => by === 'user' && changes.length > 0,
  );
  const { missing: stray } = pairUp(
    writes,
    standard.reference.results,
    (made, wanted) => sameTool(wanted, made) && argumentGap(standard, wanted, made).length === 0,
  );
  // tau2-bench's own rules know no such excuse.
  if (stray.length === 0 || standard.task.expect.basis) return [];
  const rest = events.filter((event) => !stray.includes(event as Result));
  try {
    const state = eventsOf(rest, 'result').reduce(
      (before, { changes }) => applyChanges(before, changes),
      standard.start.state,
    );
    const checks = await checkGoal(standard, rest, state, signal);
    return checks.some(({ holds }) => holds === false) ? [] : stray;
  } catch (thrown) {
    // A later change built on one of them.
    if (thrown instanceof RangeError) return [];
    throw thrown;
  }
}

/** Calls the task's `asserts` in order on the world as the episode left it. */
export async function checkAssertions(
  task: Task,
  start: World,
  state: JsonObject,
  signal: AbortSignal,
): Promise<Check[]> {
  let world = { ...start, state };
  const checks: Check[] = [];
  for (const [index, { call, args, is }] of task.expect.asserts.entries()) {
    const place = `asserts.${index}`;
    const written = showCall({ tool: call, args });
    const title = `${written} is ${is}`;
    try {
      const done = await callFunction(world, call, args, signal);
      const { ok, output: given } = done.result;
      const { holds: output = given, detail } = isObject(given) ? given : ({} as JsonObject);
      world = done.world;
      if (!ok || typeof output !== 'boolean') {
        const cause = ok ? `gives ${showSide(output)}, not true or false` : `fails: ${output}`;
        const location = task.places[place] ?? task.location;
        throw new SuiteFault(location, sentence(`${call} ${cause}`), 'assertion');
      }
      const failure = output !== is && { detail: `At the end ${written} is ${output}.` };
      checks.push({
        ...checkOf(place, title, failure),
        ...(typeof detail === 'string' && { detail }),
      });
    } catch (thrown) {
      const finding = findingOf(thrown);
      checks.push({ place, title, holds: null, detail: finding.message, finding });
    }
  }
  return checks;
}
