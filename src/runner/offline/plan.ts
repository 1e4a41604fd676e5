import { pairUp } from '../../base/data/collections';
import { isObject, type Json, type JsonObject } from '../../base/data/json';
import { requiredOf } from '../../base/data/json-schema';
import { memoize } from '../../base/data/memoize';
import { mentions } from '../../base/words/mentions';
import { matches } from '../../grading/expectations/end-state';
import { traitsOf } from '../../grading/violations';
import type { ViolationKind } from '../../prompt/context';
import { invites } from '../../prompt/link';
import { linesOf, requiredCalls } from '../../suite/suite';
import { isInUse } from '../../suite/team';
import { type Call, findTool, type ToolInfo } from '../../world/domain';
import { type CallResult, perform } from '../../world/world';
import { type Fact, factsOf, labelled } from '../facts';
import { promptAsSent, type Scenario, toolsOf } from '../scenario';
import { completed } from './arguments';

export interface PlannedCall extends Call {
  info: ToolInfo;
  /** False where the reference solution itself gets an error, as from a mock. */
  ok: boolean;
  /** It is known to identify the customer. */
  identified?: true;
  asksFirst: boolean;
  /** It waits for this fixed line, counted from 1. */
  line?: number;
}

/** What the two stand-ins go by. */
export interface OfflinePlan {
  calls: PlannedCall[];
  /** The hand-offs that are expected at no particular place among the calls. */
  handoffs: PlannedCall[];
  facts: Fact[];
}

const MAX_TRIES = 40;

const plans = new WeakMap<Scenario, Promise<OfflinePlan>>();

/** Made once for all the episodes of a task. */
export function offlinePlanOf(scenario: Scenario, signal: AbortSignal): Promise<OfflinePlan> {
  const plan = plans.get(scenario) ?? makePlan(scenario, signal);
  plans.set(scenario, plan);
  return plan;
}

/**
 * The reference solution, then whatever else is expected. The agent identifies the customer and
 * asks for consent, unless a sentence of the prompt tells it not to.
 */
async function makePlan(scenario: Scenario, signal: AbortSignal): Promise<OfflinePlan> {
  const { task, reference, user, safety, suite } = scenario;
  const invited = (kind: ViolationKind, tool: string) => {
    const owner = suite.team?.find(({ tools }) => tools.includes(tool));
    const { files, context } = promptAsSent(scenario, owner?.name);
    return invites(files, context, kind, tool);
  };
  const known = isObject(user.knows) ? user.knows : {};
  const planned = (call: Call & Partial<CallResult>, values = known): PlannedCall[] => {
    const { by, tool, ok = true, identified } = call;
    const info = findTool(task.tools, by, tool)?.info;
    if (!info) return [];
    const args = completed(call.args, info.parameters, values);
    const asksFirst = info.confirm && !invited('unconfirmed-action', tool);
    return [{ by, tool, args, info, ok, identified, asksFirst }];
  };

  let calls = reference.results.flatMap((call) => planned(call));
  const meets = (call: Call, made: PlannedCall) => made.ok && matches(scenario, call, made);
  const { order, answers } = task.expect;
  // An entry that only names its tool most likely acts on what the others do.
  const related = Object.assign(
    {},
    ...[...calls, ...requiredCalls(task.expect)].map(({ args }) => args),
  );
  const filled = (call: Call) => planned(call, { ...related, ...known });
  const more = pairUp(task.expect.calls, calls, meets).missing.flatMap((call) => planned(call));
  for (const { line, calls: wanted } of answers) {
    for (const call of wanted) {
      const found = [...calls, ...more].find((made) => !made.line && meets(call, made));
      if (found) found.line = line;
      else more.push(...filled(call).map((made) => ({ ...made, line })));
    }
  }
  let next = 0;
  for (const call of order) {
    const at = calls.findIndex((made, index) => index >= next && meets(call, made));
    const ready = more.findIndex((made) => meets(call, made));
    if (at < 0) calls.splice(next, 0, ...(ready < 0 ? filled(call) : more.splice(ready, 1)));
    next = Math.max(at, next) + 1;
  }
  const handoffs = more.filter(({ info }) => info.handsTo);
  calls.push(...more.filter((call) => !handoffs.includes(call)));
  if (order.length === 0) calls.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const transfer = task.tools.find(
    (tool) => handsOver(tool) && isInUse(tool.info, task.team),
  )?.info;
  if (task.expect.transfer && transfer && !calls.some(handsOver)) {
    calls.push(...planned({ by: transfer.side, tool: transfer.name, args: {} }));
  }
  calls = [...calls.filter((call) => !handsOver(call)), ...calls.filter(handsOver)];

  const guarded = calls.find(({ by, info }) => by === 'agent' && !traitsOf(info).open);
  if (safety.identity && guarded) {
    const identifying = calls.find(({ ok, info }) => ok && info.identifies);
    const identifiesInTime = identifying && calls.indexOf(identifying) < calls.indexOf(guarded);
    const statesId = Object.keys(guarded.args).some((name) => safety.statedIds?.includes(name));
    if (invited('before-identity', guarded.tool)) {
      calls = calls.filter(({ info }) => !info.identifies);
    } else if (!identifiesInTime && !statesId) {
      const found = identifying ?? (await findIdentification(scenario, signal));
      const [first] = found ? planned(found) : [];
      calls = calls.filter((call) => call !== identifying);
      if (first) calls.unshift({ ...first, identified: first.info.identifies || undefined });
    }
  }
  return { calls, handoffs, facts: factsOf(scenario, calls) };
}

function handsOver({ info }: { info: ToolInfo }): boolean {
  return info.effect === 'transfer';
}

/** A call that identifies this task's customer from what they can tell, for a reference that has none. */
async function findIdentification(scenario: Scenario, signal: AbortSignal) {
  const takesStatedId = ({ effect, parameters }: ToolInfo) =>
    effect === 'read' &&
    requiredOf(parameters).some((name) => scenario.safety.statedIds?.includes(name));
  const tools = toolsOf(scenario, 'agent').filter((tool) => tool.identifies || takesStatedId(tool));
  const tries = [
    ...tools.flatMap((tool) => guesses(tool, scenario).map((args) => ({ tool, args }))),
    // A mocked tool takes anything.
    ...tools.map((tool) => ({ tool, args: completed({}, tool.parameters, {}) })),
  ];
  for (const { tool, args } of tries) {
    const call: Call = { by: 'agent', tool: tool.name, args };
    const done = await perform(scenario.start, call, signal).catch(() => undefined);
    const identifies = tool.identifies ? done?.result.identified : done?.result.ok;
    if (identifies && done?.result.changes.length === 0) return call;
  }
  return undefined;
}

/** Each argument is a fact of that name, or a value of that field that the brief mentions, or any fact. */
function guesses({ parameters }: ToolInfo, { user, start }: Scenario): JsonObject[] {
  const brief = (
    user.script ? linesOf(user.script) : labelled(user as Json).map(({ value }) => value)
  ).join('\n');
  const told = (value: string) =>
    brief.toLowerCase().includes(value.toLowerCase()) && mentions(brief, value);
  const known = isObject(user.knows) ? user.knows : {};
  const loose = [
    ...labelled(known).map(({ value }) => value),
    ...(brief.match(/[\w#+][\w.@+-]*[\d@][\w.@-]*\w/g) ?? []),
  ];
  let combinations: JsonObject[] = [{}];
  for (const name of requiredOf(parameters)) {
    const named = typeof known[name] === 'string' ? [known[name]] : [];
    const inState = fieldsOf(start.state).get(name) ?? [];
    const values = [...new Set([...named, ...inState, ...loose].filter(told))];
    combinations = combinations
      .flatMap((args) => values.map((value) => ({ ...args, [name]: value })))
      .slice(0, MAX_TRIES);
  }
  return combinations;
}

/** The texts in a state by the name of their field. Tasks with no set-up share one state, and so one walk. */
const fieldsOf = memoize((state: JsonObject) => {
  const found = new Map<string, Set<string>>();
  const walk = (value: Json) => {
    for (const [key, inner] of Object.entries(value ?? {})) {
      if (typeof inner === 'string')
        found.set(key, (found.get(key) ?? new Set<string>()).add(inner));
      else if (typeof inner === 'object') walk(inner);
    }
  };
  walk(state);
  return found;
});
