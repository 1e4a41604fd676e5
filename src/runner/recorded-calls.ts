import { parseJson } from '../base/data/json';
import type { EpisodeEvent, Result } from '../events/events';
import { traitsOf } from '../grading/violations';
import type { RequestedCall } from '../models/chat-model';
import { withDefaults, withoutNulls } from '../world/arguments';
import { answererOf, findTool, isWrite, type Side, type Tool } from '../world/domain';
import { perform, synced, type World } from '../world/world';

export const NO_RESULT = 'No result was recorded.';

export interface LoggedMessage {
  /** Its place among the source's own messages. */
  index: number;
  by: Side;
  text: string;
  calls: LoggedCall[];
}

export interface LoggedCall extends RequestedCall {
  by: Side;
  /**
   * One that is `unmarked` does not say by its form whether it failed, so its `ok` is only assumed.
   * It is `doubtful` too if its marks disagree, or it is cut short.
   * One that failed only `byStatus` may be a record with that status, such as a rejected claim.
   */
  result?: { ok: boolean; output: string; unmarked?: true; doubtful?: true; byStatus?: true };
}

interface RerunOptions {
  /** Gives effects to the calls. With no `world`, that is all that the tools are for. */
  tools: readonly Tool[];
  /** Further tools whose calls count as irreversible. */
  irreversible: readonly string[];
  /** tau2-bench runs a write again even if it was recorded as failed. */
  retriesFailures: boolean;
  signal: AbortSignal;
}

export interface Rerun {
  events: EpisodeEvent[];
  world: World | undefined;
  /** The writes that went otherwise here than they did when they were recorded. */
  departures: string[];
}

/** A recording's events. Results are as recorded, and changes come from running its writes again. */
export async function rerunCalls(
  messages: readonly (Omit<LoggedMessage, 'index'> & { index?: number })[],
  start: World | undefined,
  options: RerunOptions,
): Promise<Rerun> {
  const { tools, retriesFailures, signal } = options;
  const events: EpisodeEvent[] = [];
  const departures: string[] = [];
  let world = start;
  for (const { index, by, text, calls } of messages) {
    const greeting = events.length === 0 && by === 'agent' && calls.length === 0;
    const requested = calls.map(({ by: _by, result: _result, ...call }) => call);
    events.push({
      type: 'message',
      by,
      said: text,
      heard: text,
      calls: requested,
      index,
      ...(greeting && { greeting }),
    });
    for (const call of calls) {
      const tool = findTool(tools, call.by, call.tool);
      const result = await resultOf(call, tool, world, options);
      // A log may end on a call, and then running it is the only way to know what it did.
      const isUnanswered = !call.result && !retriesFailures;
      const isOpaque = answererOf(tools, result)?.info.opaque;
      const hadEffect = !isOpaque && (retriesFailures ? isWrite(tool?.info) : result.ok);
      if (world && tool && (isUnanswered || hadEffect)) {
        const done = await perform(
          world,
          { by: call.by, tool: call.tool, args: call.args },
          signal,
        );
        world = done.world;
        const { changes } = done.result;
        Object.assign(result, isUnanswered ? done.result : { changes });
        if (isWrite(tool.info) && done.result.ok !== result.ok)
          departures.push(`${call.tool} in message ${index}`);
      }
      events.push(result);
    }
  }
  return { events, world: world && (await synced(world, signal)).world, departures };
}

async function resultOf(
  call: LoggedCall,
  tool: Tool | undefined,
  world: World | undefined,
  { irreversible, signal }: RerunOptions,
): Promise<Result> {
  const { id, by, tool: name } = call;
  const { ok, output } = call.result ?? { ok: false, output: NO_RESULT };
  const given = tool && !tool.lenient ? withoutNulls(tool.info.parameters, call.args) : call.args;
  const args = tool ? withDefaults(tool.info.parameters, given) : given;
  const traits = {
    ...traitsOf(tool?.info),
    ...(irreversible.includes(name) && ({ effect: 'irreversible', confirm: true } as const)),
  };
  const result: Result = { type: 'result', id, by, tool: name, args, ok, output, changes: [] };
  const identifies = async (own: Tool) => {
    const { state = {}, now = new Date(0) } = world ?? {};
    return own.identified(parseJson(output) ?? output, state, args, now, signal);
  };
  // A recorded result may lack what the tool's condition reads. That is no proof against the agent.
  const identified = ok && tool?.info.identifies && (await identifies(tool).catch(() => true));
  return { ...result, ...traits, ...(identified && { identified }) };
}
