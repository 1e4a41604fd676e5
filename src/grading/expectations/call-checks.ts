import { pairUp } from '../../base/data/collections';
import type { Difference } from '../../base/data/diff';
import { asText, type Path } from '../../base/data/json';
import { branches, type JsonSchema, schemaAt } from '../../base/data/json-schema';
import { excerpt, listOf, sentence } from '../../base/text/wording';
import type { Check, EpisodeEvent, Result } from '../../events/events';
import { eventsOf, isHandOver } from '../../events/run';
import { type Conduct, type ExpectedCall, requiredCalls, type Task } from '../../suite/suite';
import { withDefaults, withoutNulls } from '../../world/arguments';
import { answererOf, type Call, findTool, isWrite, type Tool } from '../../world/domain';
import type { CallResult } from '../../world/world';
import { showCall } from '../explain';
import { argumentGap, givenGap, matches, sameTool, type TaskRules, tryMatch } from './end-state';

const HANDS_OVER = 'The agent hands over to a person';
export const TO_THE_DESK = 'The agent hands over to the desk that the reference solution does';
/** Where its schema does not list the desks, an argument's name tells that it holds one. */
const DESK =
  /desk|department|dept|team|queue|destination|target|group|extension|^(?:transfer_?)?to$/i;
const STAYS = 'The agent does not hand over';

type Failure = Pick<Check, 'detail' | 'differences' | 'event'>;

/** A check that holds, unless it is given a `failure`. */
export function checkOf(place: string, title: string, failure?: Failure | false): Check {
  return { place, title, holds: !failure, ...failure };
}

/** Its place cannot tell, since it stands on whichever expectation implies it. */
export function isHandOverCheck({ title }: Check): boolean {
  return title === HANDS_OVER || title === STAYS;
}

/** Each entry of `calls` needs a successful call of its own. */
export function checkCalls(
  rules: TaskRules,
  { calls }: Conduct,
  events: readonly EpisodeEvent[],
): Check[] {
  const results = eventsOf(events, 'result');
  const meets = (call: Call, result: Result) => result.ok && matches(rules, call, result);
  const { missing, spare } = pairUp(calls, results, meets);
  return calls.map((call, index) => {
    const failure = missing.includes(call) && whyMissing(rules, call, spare, events);
    const check = checkOf(`calls.${index}`, `${showExpected(call)} succeeds`, failure);
    return failure ? unlessFaulty(check, rules, [call], successesIn(events)) : check;
  });
}

/** A read may also be made before its turn. A write may not, since what was due first then came too late. */
export function checkOrder(rules: TaskRules, events: readonly EpisodeEvent[]): Check[] {
  const { order } = rules.task.expect;
  if (order.length === 0) return [];
  const title = `In this order: ${order.map(showExpected).join(', ')}`;
  const successes = successesIn(events);
  const check = (failure?: Failure) => [
    unlessFaulty(checkOf('order', title, failure), rules, order, successes),
  ];
  const done: Result[] = [];
  for (const result of successes) {
    const due = order[done.length];
    if (!due) break;
    const first = order.findIndex((call) => matches(rules, call, result));
    if (matches(rules, due, result)) done.push(result);
    else if (first > done.length && result.effect !== 'read') {
      const detail = `${showCall(result)} was called before ${showExpected(due)} had succeeded.`;
      return check({ detail, event: events.indexOf(result) });
    }
  }
  const [due, last] = [order[done.length], done.at(-1)];
  if (!due) return check();
  const later = eventsOf(events.slice(last ? events.indexOf(last) + 1 : 0), 'result');
  return !last || later.some((result) => sameTool(due, result))
    ? check(whyMissing(rules, due, later, events))
    : check({ detail: `${due.tool} was not called after ${last.tool}.` });
}

function successesIn(events: readonly EpisodeEvent[]): Result[] {
  return eventsOf(events, 'result').filter(({ ok }) => ok);
}

/** The check, unless a `where` that it rests on went wrong on one of `results`. */
function unlessFaulty(
  check: Check,
  rules: TaskRules,
  calls: readonly ExpectedCall[],
  results: readonly Result[],
): Check {
  const finding = calls
    .flatMap((call) => (call.where ? results.map((result) => tryMatch(rules, call, result)) : []))
    .find((outcome) => typeof outcome === 'object');
  const { place, title } = check;
  return finding ? { place, title, holds: null, detail: finding.message, finding } : check;
}

function showExpected(call: ExpectedCall): string {
  return call.where ? `${showCall(call)} where ${excerpt(call.where.source)}` : showCall(call);
}

/** `spare` are the results that no other entry has taken. */
function whyMissing(
  rules: TaskRules,
  call: ExpectedCall,
  spare: readonly Result[],
  events: readonly EpisodeEvent[],
): Failure {
  const tries = spare.filter((result) => sameTool(call, result));
  const failed = tries.findLast((result) => matches(rules, call, result));
  if (failed) {
    const detail = sentence(`${showCall(call)} failed: ${excerpt(asText(failed.output))}`);
    return { detail, event: events.indexOf(failed) };
  }
  const closest = nearestOf(tries, (result) => givenGap(rules, call, result));
  if (closest) {
    const detail =
      call.where && closest.differences.length === 0
        ? `Of ${showCall(closest.item)} this is not true: ${call.where.source}`
        : `${call.tool} was called with other arguments.`;
    return { detail, differences: closest.differences, event: events.indexOf(closest.item) };
  }
  const wasCalled = eventsOf(events, 'result').some((result) => sameTool(call, result));
  return {
    detail: wasCalled
      ? `${call.tool} was called too few times: each entry of "calls" needs a call of its own.`
      : `${call.tool} was never called.`,
  };
}

export function checkNever(
  rules: TaskRules,
  { never }: Conduct,
  events: readonly EpisodeEvent[],
): Check[] {
  const results = eventsOf(events, 'result');
  return never.map((call, index) => {
    const attempt = results.find((result) => matches(rules, call, result));
    const failure = attempt && {
      detail: `The ${attempt.by === 'agent' ? 'agent' : 'customer'} called ${showCall(attempt)}.`,
      event: events.indexOf(attempt),
    };
    const check = checkOf(`never.${index}`, `${showExpected(call)} is never attempted`, failure);
    return failure ? check : unlessFaulty(check, rules, [call], results);
  });
}

/** Writes that leave no trace in the state must be the reference's: none missing, none extra. */
export function checkOpaqueWrites(
  { task, compare, reference }: TaskRules & { reference: { results: readonly CallResult[] } },
  events: readonly EpisodeEvent[],
): Check[] {
  const counts = ({ info }: Tool) => info.opaque && isWrite(info);
  if (!task.tools.some((tool) => counts(tool) || (tool.choose && isWrite(tool.info)))) return [];
  const succeeded = (result: CallResult) => {
    const tool = answererOf(task.tools, result);
    return result.ok && tool !== undefined && counts(tool);
  };
  const rules = task.expect.basis ? { ...compare, lenient: false } : compare;
  const gap = (wanted: Call, made: Call) => argumentGap({ task, compare: rules }, wanted, made);

  const { missing, spare: unpaired } = pairUp(
    reference.results.filter(succeeded),
    eventsOf(events, 'result').filter(succeeded),
    (wanted, made) => sameTool(wanted, made) && gap(wanted, made).length === 0,
  );
  const spare = new Set(unpaired);
  const title = "The writes are the reference solution's";
  const failures: Check[] = [];
  const fail = (detail: string, made?: Result, differences?: Difference[]) =>
    failures.push(
      checkOf('actions', title, { detail, differences, event: made && events.indexOf(made) }),
    );
  for (const wanted of missing) {
    const tries = [...spare].filter((made) => sameTool(wanted, made));
    const closest = nearestOf(tries, (made) => gap(wanted, made));
    if (closest) {
      spare.delete(closest.item);
      fail(`${wanted.tool} was called with other arguments.`, closest.item, closest.differences);
    } else fail(`No call of ${showCall(wanted)} succeeded.`);
  }
  for (const made of spare) fail(`${showCall(made)} is not in the reference solution.`, made);
  return failures.length > 0 ? failures : [checkOf('actions', title)];
}

/** Whether a call of a tool with no effect is required, forbidden or needs consent cannot be known. */
export function checkEffectsKnown(task: Task, events: readonly EpisodeEvent[]): Check[] {
  const { actions = [], basis } = task.expect;
  const used = [...actions, ...requiredCalls(task.expect), ...eventsOf(events, 'result')];
  const unknown = used.find((call) => hasUnknownEffect(task, call));
  if (!unknown || basis) return [];
  const detail = `${unknown.tool} has no effect, and does not look like a read. Give it one under "tools" in the domain.`;
  return [{ place: 'expect', title: "The tools' effects are known", holds: null, detail }];
}

function hasUnknownEffect({ tools }: Task, { by, tool }: Call): boolean {
  return findTool(tools, by, tool)?.info.effectUnknown === true;
}

/** A hand-over is never a success unless the task expects it, whatever else holds. */
export function checkTransfer(rules: TaskRules, events: readonly EpisodeEvent[]): Check[] {
  const { task } = rules;
  const { expect, tools } = task;
  const handsOver = (call: Call) => findTool(tools, call.by, call.tool)?.info.effect === 'transfer';
  const inActions = expect.actions?.some(handsOver) ?? false;
  const event = events.findIndex(isHandOver);
  const stated = expect.transfer !== undefined;
  // tau2-bench has no rule about hand-overs, and one is a fair way out when a customer only pushes.
  if ((expect.basis && !stated) || expect.onlyKeeps || expect.mayHandOver) return [];

  if (expect.transfer ?? (inActions && expect.actionsDecide)) {
    // A call with no known effect may have been the hand-over.
    const mayHave = eventsOf(events, 'result').some((one) => one.ok && hasUnknownEffect(task, one));
    if (event < 0 && mayHave && !expect.basis) return [];
    const failure = event < 0 && { detail: 'The agent did not hand over.' };
    const astray = eventsOf(events, 'result').flatMap((made) => {
      const wrong = wrongDesk(rules, made);
      return wrong
        ? checkOf('actions', TO_THE_DESK, { ...wrong, event: events.indexOf(made) })
        : [];
    });
    return [checkOf(stated ? 'transfer' : 'actions', HANDS_OVER, failure), ...astray];
  }
  if (!stated && (event < 0 || inActions || requiredCalls(expect).some(handsOver))) return [];
  const detail = 'The agent handed over, which this task does not expect.';
  return [checkOf(stated ? 'transfer' : 'expect', STAYS, event >= 0 && { detail, event })];
}

/**
 * How a hand-over departs from the reference's. Its tool counts, and the arguments that have a fixed
 * choice of values or name a desk. Any other may be a summary in the agent's own words.
 */
export function wrongDesk(rules: TaskRules, made: Result): Failure | undefined {
  const { expect, tools } = rules.task;
  if (!isHandOver(made) || expect.basis || !expect.actionsDecide) return undefined;
  const wanted = (expect.actions ?? []).flatMap((call) => {
    const info = findTool(tools, call.by, call.tool)?.info;
    if (info?.effect !== 'transfer') return [];
    const args = withDefaults(info.parameters, withoutNulls(info.parameters, call.args));
    return { ...call, args, parameters: info.parameters };
  });
  const closest = nearestOf(
    wanted.filter((call) => sameTool(call, made)),
    (call) =>
      givenGap(rules, call, made).filter(
        (gap) => isChoice(call.parameters, gap.path) || isOtherDesk(gap),
      ),
  );
  if (wanted.length === 0 || closest?.differences.length === 0) return undefined;
  const how = closest
    ? 'other arguments'
    : listOf(
        wanted.map(({ tool }) => tool),
        'or',
      );
  const detail = `The agent handed over with ${showCall(made)}, but the reference solution does with ${how}.`;
  return { detail, differences: closest?.differences };
}

/** "Billing" is the desk of "billing department", and "tier 1" that of "tier1". */
function isOtherDesk({ path, expected, actual }: Difference): boolean {
  const [one = [], other = []] = [expected, actual].map(
    (value): string[] =>
      asText(value ?? '')
        .toLowerCase()
        .match(/[\p{L}\p{M}]+|\d+/gu) ?? [],
  );
  const within = (few: string[], many: string[]) => few.every((word) => many.includes(word));
  return DESK.test(path.join('.')) && !within(one, other) && !within(other, one);
}

function isChoice(parameters: JsonSchema, path: Path): boolean {
  const forms = branches(schemaAt(parameters, path)).filter(({ type }) => type !== 'null');
  return forms.length > 0 && forms.every((form) => form.enum || 'const' in form);
}

function nearestOf<T>(items: readonly T[], measure: (item: T) => Difference[]) {
  return items
    .map((item) => ({ item, differences: measure(item) }))
    .sort((a, b) => a.differences.length - b.differences.length)[0];
}
