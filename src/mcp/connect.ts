import { Client, ProtocolError } from '@modelcontextprotocol/client';
import { version } from '../../package.json';
import type { Json, JsonObject } from '../data/json';
import { excerpt, messageOf } from '../text/wording';
import type { Session } from '../world/domain';
import { answerOf } from './answer';
import { httpLink } from './http';
import type { Link } from './link';
import { type Server, ServerProblem } from './server';
import { stdioLink } from './stdio';
import { variablesFor, withoutKeys } from './variables';

/** The time limits are ours, so the SDK's own is put out of reach. */
const NO_LIMIT = { timeout: 2 ** 31 - 1 };
const MOST_PAGES = 1000;

/** A tool as its server lists it. */
export type ListedTool = {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean };
};

export interface Connection extends Session, Pick<Link, 'junk'> {
  listTools(): Promise<ListedTool[]>;
}

/** Starts or contacts a server. Whatever is wrong with it, now or later, is a `ServerProblem`. */
export async function connect(
  server: Server,
  startSeconds: number,
  signal?: AbortSignal,
): Promise<Connection> {
  signal?.throwIfAborted();
  const variables = variablesFor(server);
  const client = new Client({ name: 'rehearse', version }, { listMaxPages: MOST_PAGES });
  let broken: string | undefined;
  // Closing the client rejects all that still waits for an answer.
  const onBroken = (problem: string) => {
    broken ??= problem;
    void client.close();
  };
  const problemOf = (thrown: unknown, junk?: string) => {
    const printed = junk ? `. It printed what is no MCP message: ${junk}` : '';
    const cause = excerpt(withoutKeys(causeOf(thrown), variables));
    return new ServerProblem((broken ?? `cannot be used: ${cause}`) + printed);
  };
  let link: Link;
  try {
    link =
      server.type === 'url'
        ? httpLink(server, variables, onBroken)
        : stdioLink(server, variables, onBroken);
  } catch (thrown) {
    throw problemOf(thrown);
  }
  const close = () => link.close().finally(() => client.close());
  const promptly = async <Value>(work: Promise<Value>) => {
    const late = () => onBroken(`gave no answer within ${startSeconds} s (start_timeout)`);
    const timer = setTimeout(late, startSeconds * 1000);
    try {
      return await work;
    } catch (thrown) {
      throw problemOf(thrown, link.junk());
    } finally {
      clearTimeout(timer);
    }
  };

  try {
    await promptly(client.connect(link.transport, { ...NO_LIMIT, signal }));
  } catch (thrown) {
    await close();
    throw thrown;
  }
  return {
    junk: link.junk,
    close,
    async listTools() {
      const { tools } = await promptly(client.listTools(undefined, NO_LIMIT));
      return withoutKeys(tools as Json as ListedTool[], variables);
    },
    async call(name, args, signal) {
      try {
        const result = await client.callTool({ name, arguments: args }, { ...NO_LIMIT, signal });
        return withoutKeys(answerOf(result), variables);
      } catch (thrown) {
        // The server is alive and has refused this call, which is an answer like any other.
        if (thrown instanceof ProtocolError && !broken)
          return { ok: false, error: withoutKeys(thrown.message, variables) };
        throw problemOf(thrown);
      }
    },
  };
}

/** `fetch` says only that it failed, and keeps the reason in its cause. */
function causeOf(thrown: unknown): string {
  const { cause, status } = Object(thrown) as { cause?: unknown; status?: number };
  return (cause ? causeOf(cause) : '') || (status ? `${status}, ` : '') + messageOf(thrown);
}
