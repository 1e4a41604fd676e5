import { isList, isObject, type Json, type JsonObject, leaves } from '../base/data/json';
import { secrets } from '../base/text/secrets';
import { suggestion } from '../base/text/suggest';
import { messageOf } from '../base/text/wording';
import { withDefaults, withoutNulls } from './arguments';
import {
  answererOf,
  type Call,
  type Domain,
  findTool,
  type Tool,
  type ToolOutcome,
} from './domain';
import { SuiteFault } from './fault';
import type { Sessions } from './sessions';
import { applyChanges, type Change, changesBetween, update } from './state';
import { argumentProblem } from './validator';

/** About 250,000 tokens, which fills the context of most models. */
const MAX_CHARACTERS = 1_000_000;

/** One version of an episode's world. A call gives the next version and leaves this one whole. */
export interface World extends Omit<Domain, 'compare'> {
  now: Date;
  runs: ReadonlyMap<Tool, number>;
  /** How long a tool's result is waited for. */
  toolSeconds?: number;
}

export interface CallResult extends Call {
  ok: boolean;
  /** The tool's result, or the text of its error. */
  output: Json;
  changes: readonly Change[];
  /** Set if this call established who the customer is. */
  identified?: true;
}

export function createWorld(
  { state, tools, functions, sync }: Omit<Domain, 'compare'>,
  now: Date,
  toolSeconds?: number,
): World {
  return { state, tools, functions, sync, now, toolSeconds, runs: new Map() };
}

export function refused(call: Call, error: string): CallResult {
  return { ...call, ok: false, output: error, changes: [] };
}

/**
 * A bad call is a result that its caller sees. Only a fault of the suite throws. Without
 * `sessions` no server is called, and a call of its tools is taken to succeed.
 */
export async function perform(
  world: World,
  call: Call,
  signal: AbortSignal,
  sessions?: Sessions,
): Promise<{ world: World; result: CallResult }> {
  const tool = findTool(world.tools, call.by, call.tool);
  if (!tool) {
    const own = world.tools
      .filter(({ info }) => info.side === call.by)
      .map(({ info }) => info.name);
    const error = `There is no tool "${call.tool}". ${suggestion(call.tool, own)}`;
    return { world, result: refused(call, error) };
  }
  const { parameters } = tool.info;
  const written = tool.lenient || tool.served ? call.args : normalized(call.args, world.state);
  const given = tool.lenient ? written : withoutNulls(parameters, written);
  // Results hold the arguments that took effect, so that grading sees a default too.
  const made = { ...call, args: withDefaults(parameters, given) };
  const problem = problemWith(tool, given);
  if (problem) return { world, result: refused(made, problem) };

  const { now, state, toolSeconds } = world;
  const answerer = tool.choose?.(made.args) ?? tool;
  const { served } = answerer;
  const earlierRuns = world.runs.get(answerer) ?? 0;
  const runs = new Map(world.runs).set(answerer, earlierRuns + 1);
  const outcome = withinSize(
    served && sessions
      ? await sessions.run(served, state, made.args, signal, toolSeconds)
      : await answerer.run(state, made.args, { now, signal, earlierRuns, episode: sessions }),
  );
  if (!outcome.ok) return { world: { ...world, runs }, result: refused(made, outcome.error) };

  const { world: next, error } = await synced({ ...world, state: outcome.state, runs }, signal);
  const changes = changesBetween(
    world.state,
    next.state,
    next.state === outcome.state ? outcome.touched : undefined,
  );
  if (error !== undefined) return { world: next, result: { ...refused(made, error), changes } };
  const output = outcome.result;
  // A stand-in's result lacks whatever the tool's condition reads.
  const identified =
    served && !sessions
      ? tool.info.identifies
      : await tool.identified(output, next.state, made.args, now, signal);
  return {
    world: next,
    result: { ...made, ok: true, output, changes, ...(identified && { identified }) },
  };
}

/** Texts in Unicode's composed form, in which suites are typed, unless the state has them as they are. */
function normalized(args: JsonObject, state: JsonObject): JsonObject {
  return leaves(args).reduce((result, [path, text]) => {
    if (typeof text !== 'string' || text === text.normalize()) return result;
    const isKnown = JSON.stringify(state).includes(JSON.stringify(text));
    return isKnown ? result : update(result, path, () => text.normalize());
  }, args);
}

/** The world after a call that is on record, without running its tool again. */
export function worldAfter(world: World, result: CallResult): World {
  const tool = answererOf(world.tools, result);
  if (!tool || (!result.ok && problemWith(tool, result.args))) return world;
  const runs = new Map(world.runs).set(tool, (world.runs.get(tool) ?? 0) + 1);
  return { ...world, runs, state: applyChanges(world.state, result.changes) };
}

/** Calls a set-up function or an assertion. */
export async function callFunction(
  world: World,
  name: string,
  args: JsonObject,
  signal: AbortSignal,
): Promise<{ world: World; result: Pick<CallResult, 'ok' | 'output'> }> {
  const outcome = (await world.functions.get(name)?.(world.state, args, signal)) ?? {
    ok: false,
    error: `There is no function "${name}".`,
  };
  if (!outcome.ok) return { world, result: { ok: false, output: outcome.error } };
  const { world: next, error } = await synced({ ...world, state: outcome.state }, signal);
  return { world: next, result: { ok: error === undefined, output: error ?? outcome.result } };
}

/** If the domain's sync fails, the world stays as the call left it, and the call gets the error. */
export async function synced(
  world: World,
  signal: AbortSignal,
): Promise<{ world: World; error?: string }> {
  const outcome = await world.sync?.(world.state, {}, signal);
  if (!outcome) return { world };
  return outcome.ok
    ? { world: { ...world, state: outcome.state } }
    : { world, error: outcome.error };
}

function problemWith({ info, location, lenient }: Tool, args: JsonObject): string | undefined {
  try {
    return argumentProblem(info.parameters, args, lenient);
  } catch (thrown) {
    const [cause] = messageOf(thrown).split('\n');
    const message = `The arguments of ${info.name} cannot be checked: ${cause}`;
    throw new SuiteFault(location, message, 'invalid-value');
  }
}

/** A result too large for a model to read fails its call. An error that long is cut. */
function withinSize(outcome: ToolOutcome): ToolOutcome {
  if (roomAfter(outcome.ok ? outcome.result : outcome.error, MAX_CHARACTERS) >= 0) return outcome;
  const limit = `is over the limit of ${MAX_CHARACTERS.toLocaleString('en')} characters`;
  const error = outcome.ok
    ? `The tool's result ${limit}.`
    : `The tool's error ${limit}. It starts: ${secrets.hide(outcome.error).slice(0, 1000)}`;
  return { ok: false, error };
}

/** Counts the characters of a value's JSON, escapes aside, without the cost of writing it. */
function roomAfter(value: Json | undefined, room: number): number {
  if (typeof value === 'string') return room - value.length - 2;
  let left = room - 1;
  if (isList(value)) {
    for (const item of value) if (left >= 0) left = roomAfter(item, left - 1);
  } else if (isObject(value)) {
    for (const key in value) if (left >= 0) left = roomAfter(value[key], left - key.length - 4);
  } else return room - String(value).length;
  return left;
}
