// A task held to the state of the user's own back end, of which the domain is at best a model.

import { type Difference, diff } from '../../base/data/diff';
import {
  isList,
  isObject,
  type JsonObject,
  type Path,
  pathsOverlap,
  showPath,
  valueAt,
} from '../../base/data/json';
import type { Check, EpisodeEvent, Started } from '../../events/events';
import { eventsOf } from '../../events/run';
import { answererOf, isWrite } from '../../world/domain';
import { applyChanges } from '../../world/state';
import { showSide } from '../explain';
import { HIDDEN, onWordsAlone } from '../own-agent';
import type { Start } from '../scope';
import { isHandOverCheck } from './call-checks';
import { checkGoal, isEndStateCheck, type Standard } from './goal';

const ON_STATE = /^(?:state|asserts)\./;
const READS_CALLS = /(?<![\w.])calls\b/;
const AGREE = 'The calls agree with the back end';
const OR_IGNORE = 'or list the path under "compare.ignore" in the domain';

interface Seen {
  before: JsonObject;
  after: JsonObject;
  /** The domain's state after the same calls. */
  modelled: JsonObject;
  /** The tools that the agent asked Rehearse to run. */
  asked: ReadonlySet<string>;
}

export interface BackEndFindings extends Pick<Start, 'real'> {
  checks: readonly Check[];
}

/**
 * Why the back end is not in the situation that the task is about, if it is not. It may have more
 * than the domain, leave out fields, or lay its data out otherwise.
 */
export function startProblem({ start, compare }: Standard, before: JsonObject): string | undefined {
  const conflict = diff(start.state, before, { ...compare, partial: true }).find(
    ({ path, expected, actual }) =>
      actual === undefined
        ? holdsRecords(start.state, path.slice(0, -1))
        : [expected, actual].every((value) => value !== undefined && !(value instanceof Object)),
  );
  return (
    conflict &&
    `gives a start that is not the task's. ${showGap(conflict)}. Have "reset" load the state that it is sent, ${OR_IGNORE}`
  );
}

/** Whether the domain's tools say what `actions` does to the state. If not, the calls are compared. */
export function modelsActions({ task, reference }: Standard): boolean {
  return reference.results.every((result) => {
    const info = answererOf(task.tools, result)?.info;
    return !info?.effectUnknown && !(info?.opaque && isWrite(info));
  });
}

/** The checks of `state`, `asserts` and, where it can be told, the end state. */
export async function checkBackEnd(
  standard: Standard,
  events: readonly EpisodeEvent[],
  seen: Seen,
  signal: AbortSignal,
): Promise<BackEndFindings> {
  const { before, after, asked } = seen;
  const { task, start, reference } = standard;
  const { goalState = before, problem } = goalFrom(standard, before);
  const real = {
    ...standard,
    start: { ...start, state: before },
    reference: { ...reference, state: goalState },
    goalState,
  };
  const checks = (await checkGoal(real, events, after, signal)).filter((check) =>
    isEndStateCheck(check) ? modelsActions(standard) : ON_STATE.test(check.place),
  );
  const ours = eventsOf(events, 'result').find(
    ({ by, tool, changes }) => changes.length > 0 && (by === 'user' || asked.has(tool)),
  );
  const writes = reference.results.some(
    (one) => isWrite(answererOf(task.tools, one)?.info) || one.changes.length > 0,
  );
  const { hidden } = events[0] as Started;
  const tables = Object.keys(start.state);
  const isForeign = tables.length > 0 && !tables.some((key) => Object.hasOwn(before, key));
  const settled = checks.map((check) => {
    const { place, title, differences = [] } = check;
    const unknown = (detail: string): Check => ({ place, title, holds: null, detail });
    if (ours)
      return unknown(
        `Rehearse ran ${ours.tool} on the domain's state, so the back end that is graded never saw it.`,
      );
    if (!isEndStateCheck(check)) {
      const { source = '' } = task.expect.state[Number(place.replace('state.', ''))] ?? {};
      return hidden && READS_CALLS.test(source) ? unknown(HIDDEN) : check;
    }
    if (problem) return { ...unknown(problem), title: 'The end state is known' };
    if (check.holds && hidden && isForeign)
      return unknown(
        `The state hook gives none of the domain's data (${tables.join(', ')}), so it is unknown whether that changed.`,
      );
    // A right action may also leave a time or a line in a log, which the domain knows nothing of.
    const [first] = differences;
    const isCertain = !writes || differences.some((one) => isModelled(standard, one));
    return !first || isCertain
      ? check
      : unknown(
          `The back end changed ${showPath(first.path)}, which the domain does not have, so it is unknown whether that is right. Add it there, ${OR_IGNORE}.`,
        );
  });
  if (ours) return { checks: settled };
  const detail = !hidden && disagreement(standard, events, seen);
  if (detail) settled.push({ place: 'expect', title: AGREE, holds: null, detail });
  return { checks: settled, real: { before, after } };
}

/** Consent, identity and `never` are read from the calls, which so must tell what the back end did. */
function disagreement(
  { start, compare }: Standard,
  events: readonly EpisodeEvent[],
  { before, after, modelled }: Seen,
): string | undefined {
  const acts = eventsOf(events, 'result').filter(({ ok, effect }) => ok && effect !== 'read');
  const told = diff(start.state, modelled, compare);
  const made = diff(before, after, compare);
  const [untold] = acts.length > 0 ? unmatched(made, told, start.state) : made;
  // A write that the domain does not model may have changed anything.
  if (untold && !acts.some((act) => isWrite(act) && act.changes.length === 0))
    return `The back end changed ${showPath(untold.path)}, and the agent told of no write that does. Report its calls in "calls_made", set "calls: hidden", ${OR_IGNORE}.`;
  const [unmade] = unmatched(told, made, before);
  return (
    unmade &&
    `The agent told of a write to ${showPath(unmade.path)}, which the back end does not show. If it was made, have "state" give that field, ${OR_IGNORE}.`
  );
}

/** The changes to records that the other side has too, and left alone. Their fields may differ. */
function unmatched(ours: Difference[], theirs: Difference[], theirState: JsonObject): Difference[] {
  return ours.filter(({ path }) => {
    const list = path.findIndex((key) => typeof key === 'number');
    const record = path.slice(0, list < 0 ? Math.max(1, path.length - 1) : list);
    return (
      valueAt(theirState, record) !== undefined &&
      !theirs.some((other) => pathsOverlap(record, other.path))
    );
  });
}

/** The stand-in reaches no back end, and the domain's state may lack what these checks read. */
export async function checkOffline(
  standard: Standard,
  events: readonly EpisodeEvent[],
  state: JsonObject,
  signal: AbortSignal,
): Promise<BackEndFindings> {
  const detail = "This is about your back end's state, which the offline stand-in does not reach.";
  const checks = (await checkGoal(standard, events, state, signal))
    .filter(({ place }) => ON_STATE.test(place))
    .map(({ place, title, holds }) =>
      holds ? { place, title, holds } : { place, title, holds: null, detail },
    );
  return { checks };
}

/** The checks on the domain's state give way to those on the back end's. */
export function withBackEnd(
  checks: readonly Check[],
  real: readonly Check[],
  hidden: boolean | undefined,
): Check[] {
  const hasEndState = real.some(({ place }) => place === 'actions');
  // Unseen writes cannot be compared one by one, and the end state shows them all.
  const isOfWrites = (check: Check) =>
    isEndStateCheck(check) || (hidden && check.place === 'actions' && !isHandOverCheck(check));
  const rest = checks.filter(
    (check) => !ON_STATE.test(check.place) && !(hasEndState && isOfWrites(check)),
  );
  if (hidden) return [...real, ...onWordsAlone(rest)];
  // A hook may show only a part of the data, and so miss a wrong write that the agent told of.
  const isRight = real.some((check) => isEndStateCheck(check) && check.holds);
  const [gap] = (isRight && checks.find(isEndStateCheck)?.differences) || [];
  if (!gap) return [...real, ...rest];
  const detail = `The back end's state is right, but by the calls that the agent told of, ${showPath(gap.path)} is ${showSide(gap.actual)} and not ${showSide(gap.expected)}. Have "state" give all that they change.`;
  return [...real, ...rest, { place: 'actions', title: AGREE, holds: null, detail }];
}

/** The back end's start, with the changes that the reference solution makes to the domain's. */
function goalFrom(
  { start, goalState, compare }: Standard,
  before: JsonObject,
): { goalState?: JsonObject; problem?: string } {
  // Changes go by index, so here the order of a list counts.
  const rules = { ...compare, unordered: [] };
  const changes = diff(start.state, goalState, rules);
  for (const { path } of changes) {
    // The list or record around a change must be the same one, and a new key still free.
    const list = path.findIndex((key) => typeof key === 'number');
    const isNew = valueAt(start.state, path) === undefined;
    const places = [path, list >= 0 && path.slice(0, list), isNew && path.slice(0, -1)];
    const [gap] = places.flatMap((place) => {
      if (!place || place.length === 0) return [];
      const [ours, theirs] = [valueAt(start.state, place), valueAt(before, place)];
      return diff(ours, theirs, { ...rules, partial: true }, place);
    });
    if (gap)
      return {
        problem: `What "actions" would do to the back end is unknown. At the start, ${showGap(gap)}. Make them agree, or use "match: state".`,
      };
  }
  const edits = changes.map(({ path, actual }) => ({ path, value: actual }));
  return { goalState: applyChanges(before, edits) };
}

/** Whether the domain has that field, or the table in which that record stands. */
function isModelled({ start, goalState }: Standard, { path }: Difference): boolean {
  const states = [start.state, goalState];
  const known = path.findIndex((_, at) =>
    states.every((state) => valueAt(state, path.slice(0, at + 1)) === undefined),
  );
  return known < 0 || states.some((state) => holdsRecords(state, path.slice(0, known)));
}

function holdsRecords(state: JsonObject, path: Path): boolean {
  const value = valueAt(state, path);
  return (
    isList(value) || (path.length > 0 && isObject(value) && Object.values(value).every(isObject))
  );
}

function showGap({ path, expected, actual }: Difference): string {
  return `${showPath(path)} is ${showSide(actual)} in the back end, and ${showSide(expected)} in the domain`;
}
