import type { JsonObject } from '../base/data/json';
import type { Location } from '../base/text/finding';
import { sentence } from '../base/text/wording';
import { SuiteFault } from './fault';
import { applySteps, type ToolStep } from './steps';
import { callFunction, perform, synced, type World } from './world';

/** A call of one of the domain's functions, or of a tool of either side. */
interface SetupCall {
  call: string;
  args: JsonObject;
  location: Location;
}

export type SetupStep = ToolStep | SetupCall;

/** Steps that stand together are computed from one state, as a tool's are. A call starts anew. */
export async function setUp(
  start: World,
  { setup: steps, location: at }: { setup: readonly SetupStep[]; location: Location },
  signal: AbortSignal,
): Promise<World> {
  const sync = async (version: World) => {
    const { world, error } = await synced(version, signal);
    if (error === undefined) return world;
    throw fault(at, `The domain's sync fails on this task's state: ${error}`);
  };
  let world = await sync(start);
  let pending: ToolStep[] = [];
  const flush = async () => {
    const { state, now } = world;
    if (pending.length > 0)
      world = await sync({ ...world, state: applySteps(state, pending, { state, now }) });
    pending = [];
  };
  for (const step of steps) {
    if (!('call' in step)) {
      pending.push(step);
      continue;
    }
    await flush();
    const { call: name, args, location } = step;
    const by = world.tools.find(({ info }) => info.name === name)?.info.side;
    const done =
      by && !world.functions.has(name)
        ? await perform(world, { by, tool: name, args }, signal)
        : await callFunction(world, name, args, signal);
    if (!done.result.ok)
      throw fault(location, `The set-up fails at ${name}: ${done.result.output}`);
    world = done.world;
  }
  await flush();
  return { ...world, runs: new Map() };
}

function fault(at: Location, message: string): SuiteFault {
  return new SuiteFault(at, sentence(message), 'setup');
}
