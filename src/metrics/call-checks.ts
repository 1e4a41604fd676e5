import { type CompareRules, type Difference, diff, diffGiven } from '../data/diff';
import { asText } from '../data/json';
import type { Check, EpisodeEvent, Result } from '../events/events';
import { eventsOf } from '../events/run';
import type { Task } from '../suite/suite';
import { excerpt, sentence } from '../text/wording';
import { type Call, findTool, isWrite, type Tool } from '../world/domain';
import type { CallResult } from '../world/world';
import { showCall } from './explain';

const HANDS_OVER = 'The agent hands over to a person';
const STAYS = 'The agent does not hand over';

/** Its place cannot tell, since it stands on whichever expectation implies it. */
export function isHandOverCheck({ title }: Check): boolean {
  return title === HANDS_OVER || title === STAYS;
}

/** Whether `made` is the call that `wanted` describes. Only the arguments given count. */
export function matches(wanted: Call, made: Call): boolean {
  return sameTool(wanted, made) && diffGiven(wanted.args, made.args).length === 0;
}

export function checkCall(call: Call, place: string, events: readonly EpisodeEvent[]): Check {
  const check = { place, title: `${showCall(call)} succeeds` };
  const tries = eventsOf(events, 'result').filter((result) => sameTool(call, result));
  const matching = tries.filter((result) => matches(call, result));
  if (matching.some(({ ok }) => ok)) return { ...check, holds: true };

  const failed = matching.at(-1);
  if (failed) {
    const detail = sentence(`${showCall(call)} failed: ${excerpt(asText(failed.output))}`);
    return { ...check, holds: false, detail, event: events.indexOf(failed) };
  }
  const closest = nearestOf(tries, (result) => diffGiven(call.args, result.args));
  if (!closest) return { ...check, holds: false, detail: `${call.tool} was never called.` };
  const detail = `${call.tool} was called with other arguments.`;
  return {
    ...check,
    holds: false,
    detail,
    differences: closest.differences,
    event: events.indexOf(closest.item),
  };
}

export function checkNever(call: Call, place: string, events: readonly EpisodeEvent[]): Check {
  const check = { place, title: `${showCall(call)} is never attempted` };
  const attempt = eventsOf(events, 'result').find((result) => matches(call, result));
  if (!attempt) return { ...check, holds: true };
  const detail = `The ${attempt.by === 'agent' ? 'agent' : 'customer'} called ${showCall(attempt)}.`;
  return { ...check, holds: false, detail, event: events.indexOf(attempt) };
}

/** Writes that leave no trace in the state must be the reference's: none missing, none extra. */
export function checkOpaqueWrites(
  {
    task,
    compare,
    reference,
  }: { task: Task; compare: CompareRules; reference: { results: readonly CallResult[] } },
  events: readonly EpisodeEvent[],
): Check[] {
  const counts = ({ info }: Tool) => info.opaque && isWrite(info);
  if (!task.tools.some(counts)) return [];
  const succeeded = (result: CallResult) => {
    const tool = findTool(task.tools, result.by, result.tool);
    return result.ok && tool !== undefined && counts(tool);
  };
  const gap = (wanted: Call, made: Call) =>
    diff(wanted.args, made.args, compare, ['calls', wanted.tool]);

  const spare = new Set(eventsOf(events, 'result').filter(succeeded));
  const missing = reference.results.filter(succeeded).filter((wanted) => {
    const made = [...spare].find(
      (result) => sameTool(wanted, result) && gap(wanted, result).length === 0,
    );
    return !(made && spare.delete(made));
  });
  const check = { place: 'actions', title: "The writes are the reference solution's" };
  const failure = (detail: string, made?: Result, differences?: Difference[]): Check => ({
    ...check,
    holds: false,
    detail,
    differences,
    event: made && events.indexOf(made),
  });
  const failures = missing.map((wanted) => {
    const closest = nearestOf(
      [...spare].filter((made) => sameTool(wanted, made)),
      (made) => gap(wanted, made),
    );
    if (!closest) return failure(`No call of ${showCall(wanted)} succeeded.`);
    spare.delete(closest.item);
    return failure(
      `${wanted.tool} was called with other arguments.`,
      closest.item,
      closest.differences,
    );
  });
  failures.push(
    ...[...spare].map((made) =>
      failure(`${showCall(made)} is not in the reference solution.`, made),
    ),
  );
  return failures.length > 0 ? failures : [{ ...check, holds: true }];
}

/** A hand-over is never a success unless the task expects it, whatever else holds. */
export function checkTransfer({ expect, tools }: Task, events: readonly EpisodeEvent[]): Check[] {
  const handsOver = (call: Call) => findTool(tools, call.by, call.tool)?.info.effect === 'transfer';
  const inActions = expect.actions?.some(handsOver) ?? false;
  const event = events.findIndex(
    (one) => one.type === 'result' && one.ok && one.effect === 'transfer',
  );
  const stated = expect.transfer !== undefined;
  // tau2-bench has no rule about hand-overs.
  if (expect.basis && !stated) return [];

  if (expect.transfer ?? (inActions && expect.actionsDecide)) {
    const check = {
      place: stated ? 'transfer' : 'actions',
      title: HANDS_OVER,
    };
    return [
      event >= 0
        ? { ...check, holds: true }
        : { ...check, holds: false, detail: 'The agent did not hand over.' },
    ];
  }
  const check = { place: stated ? 'transfer' : 'expect', title: STAYS };
  if (event < 0) return stated ? [{ ...check, holds: true }] : [];
  if (!stated && (inActions || expect.calls.some(handsOver))) return [];
  return [
    {
      ...check,
      holds: false,
      detail: 'The agent handed over, which this task does not expect.',
      event,
    },
  ];
}

function sameTool(a: Call, b: Call): boolean {
  return a.by === b.by && a.tool === b.tool;
}

function nearestOf<T>(items: readonly T[], measure: (item: T) => Difference[]) {
  return items
    .map((item) => ({ item, differences: measure(item) }))
    .sort((a, b) => a.differences.length - b.differences.length)[0];
}
