import type { Json, JsonObject } from '../data/json';
import { suggestion } from '../text/suggest';
import { messageOf } from '../text/wording';
import { argumentProblem, withDefaults, withoutNulls } from './arguments';
import { type Call, findTool, type Tool } from './domain';
import { SuiteFault } from './fault';
import { type Change, changesBetween } from './state';

/** One version of an episode's world. A call gives the next version and leaves this one whole. */
export interface World {
  tools: readonly Tool[];
  state: JsonObject;
  now: Date;
  runs: ReadonlyMap<Tool, number>;
}

export interface CallResult extends Call {
  ok: boolean;
  /** The tool's result, or the text of its error. */
  output: Json;
  changes: readonly Change[];
  /** Set if this call established who the customer is. */
  identified?: true;
}

export function createWorld(tools: readonly Tool[], state: JsonObject, now: Date): World {
  return { tools, state, now, runs: new Map() };
}

export function refused(call: Call, error: string): CallResult {
  return { ...call, ok: false, output: error, changes: [] };
}

/** A bad call is a result that its caller sees. Only a fault of the suite throws. */
export async function perform(
  world: World,
  call: Call,
  signal: AbortSignal,
): Promise<{ world: World; result: CallResult }> {
  const tool = findTool(world.tools, call.by, call.tool);
  if (!tool) {
    const own = world.tools
      .filter(({ info }) => info.side === call.by)
      .map(({ info }) => info.name);
    const error = `There is no tool "${call.tool}". ${suggestion(call.tool, own)}`;
    return { world, result: refused(call, error) };
  }
  const args = withoutNulls(tool.info.parameters, call.args);
  const problem = problemWith(tool, args);
  if (problem) return { world, result: refused(call, problem) };

  const { now } = world;
  const earlierRuns = world.runs.get(tool) ?? 0;
  const runs = new Map(world.runs).set(tool, earlierRuns + 1);
  const filled = withDefaults(tool.info.parameters, args);
  const outcome = await tool.run(world.state, filled, { now, signal, earlierRuns });
  if (!outcome.ok) return { world: { ...world, runs }, result: refused(call, outcome.error) };

  const { state, result: output } = outcome;
  const changes = changesBetween(world.state, state);
  const identified = tool.identified(output, state, filled, now);
  return {
    world: { ...world, state, runs },
    result: { ...call, args, ok: true, output, changes, ...(identified && { identified }) },
  };
}

function problemWith({ info, location }: Tool, args: JsonObject): string | undefined {
  try {
    return argumentProblem(info.parameters, args);
  } catch (thrown) {
    const [cause] = messageOf(thrown).split('\n');
    const message = `The parameters of ${info.name} are not a valid JSON Schema: ${cause}`;
    throw new SuiteFault(location, message, 'invalid-value');
  }
}
