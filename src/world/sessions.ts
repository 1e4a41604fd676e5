import type { JsonObject } from '../data/json';
import { inTime, TimedOut } from './deadline';
import type { Served, Session, ToolContext, ToolOutcome, ToolServer } from './domain';

/** One episode's lines to the servers of its tools. Each is opened by the first call that needs it. */
export class Sessions {
  readonly #open = new Map<ToolServer, Promise<Session>>();

  async run(
    { server, name }: Served,
    state: JsonObject,
    args: JsonObject,
    context: ToolContext,
  ): Promise<ToolOutcome> {
    const opening = this.#open.get(server) ?? server.open(context.signal);
    this.#open.set(server, opening);
    const session = await opening;
    context.signal.throwIfAborted();
    const own = new AbortController();
    try {
      const answer = await inTime(session.call(name, args, own.signal), own, context);
      return answer.ok ? { ...answer, state } : answer;
    } catch (thrown) {
      if (thrown instanceof TimedOut) return { ok: false, error: thrown.message };
      throw thrown;
    }
  }

  async close(): Promise<void> {
    // One that could not be opened has already ended the episode.
    await Promise.allSettled([...this.#open.values()].map(async (one) => (await one).close()));
  }
}
