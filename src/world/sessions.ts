import type { JsonObject } from '../base/data/json';
import type { Served, ServerSession, ToolOutcome, ToolServer } from './domain';
import { ServerProblem } from './mcp/server';

/** One episode's lines to the servers of its tools. Each is opened by the first call that needs it. */
export class Sessions {
  readonly #open = new Map<ToolServer, Promise<ServerSession>>();

  async run(
    { server, name }: Served,
    state: JsonObject,
    args: JsonObject,
    signal: AbortSignal,
    seconds: number | undefined,
  ): Promise<ToolOutcome> {
    const opening = this.#open.get(server) ?? server.open(signal);
    this.#open.set(server, opening);
    const session = await opening;
    signal.throwIfAborted();
    const deadline = new AbortController();
    const late = () =>
      deadline.abort(
        new ServerProblem(
          `gave no result for ${name} within ${seconds} s (limits.tool_timeout), so what it has done is unknown`,
        ),
      );
    const timer = seconds === undefined ? undefined : setTimeout(late, seconds * 1000);
    const answer = await session
      .call(name, args, AbortSignal.any([signal, deadline.signal]))
      .finally(() => clearTimeout(timer));
    return answer.ok ? { ...answer, state } : answer;
  }

  async close(): Promise<void> {
    // One that could not be opened has already ended the episode.
    await Promise.allSettled([...this.#open.values()].map(async (one) => (await one).close()));
  }
}
