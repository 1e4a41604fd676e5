import { isDeepStrictEqual } from 'node:util';
import { type CallToolResult, Client, ProtocolError } from '@modelcontextprotocol/client';
import { version } from '../../../package.json';
import {
  asText,
  isList,
  isObject,
  type Json,
  type JsonObject,
  leaves,
  parseJson,
} from '../../base/data/json';
import type { JsonSchema } from '../../base/data/json-schema';
import { excerpt, messageOf } from '../../base/text/wording';
import type { Answer, ServerSession } from '../domain';
import { variablesFor } from '../program';
import { httpLink, type Link, markLongIntegers, stdioLink } from './link';
import { type Server, ServerProblem } from './server';

/** The time limits are ours, so the SDK's own is put out of reach. */
const NO_LIMIT = { timeout: 2 ** 31 - 1 };
const MAX_PAGES = 1000;
/** JSON-RPC's code for bad arguments. */
const INVALID_PARAMS = -32602;

/** A tool as its server lists it. */
export type ListedTool = {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean };
};

export interface Connection extends ServerSession, Pick<Link, 'junk'> {
  listTools(): Promise<ListedTool[]>;
}

/** The server is alive, and has refused the request. */
class Refusal extends ServerProblem {}

/**
 * Starts or contacts a server. Whatever is wrong with it, now or later, is a `ServerProblem`.
 * The older handshake goes first, since old servers may ignore the newer one, or exit at it.
 */
export async function connect(
  server: Server,
  startSeconds: number,
  signal?: AbortSignal,
): Promise<Connection> {
  try {
    return await connectBy('legacy', server, startSeconds, signal);
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    return connectBy('auto', server, startSeconds, signal);
  }
}

async function connectBy(
  mode: 'legacy' | 'auto',
  server: Server,
  startSeconds: number,
  signal: AbortSignal | undefined,
): Promise<Connection> {
  signal?.throwIfAborted();
  const { variables, hidden } = variablesFor(server);
  const client = new Client(
    { name: 'rehearse', version },
    // A server that refuses the `initialize` of 'legacy' is connected to again with 'auto', which
    // goes by the protocol's revision 2026-07-28 if the server has it.
    { listMaxPages: MAX_PAGES, versionNegotiation: { mode } },
  );
  let broken: string | undefined;
  // Closing the transport rejects all that still waits for an answer.
  const onBroken = (problem: string) => {
    broken ??= problem;
    void link.transport.close();
  };
  const problemOf = (thrown: unknown, junk?: string) => {
    const printed = junk ? `. It printed what is no MCP message: ${junk}` : '';
    const cause = excerpt(hidden.hide(causeOf(thrown)));
    const isRefusal = thrown instanceof ProtocolError || Object(thrown).status === 400;
    const Problem = isRefusal && !broken ? Refusal : ServerProblem;
    return new Problem((broken ?? `cannot be used: ${cause}`) + printed);
  };
  let link: Link;
  try {
    link =
      server.type === 'url'
        ? httpLink(server, variables, onBroken)
        : stdioLink(server, hidden, onBroken);
  } catch (thrown) {
    throw problemOf(thrown);
  }
  const close = () => link.close().finally(() => client.close());
  const withStartTimeout = async <Value>(work: Promise<Value>) => {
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
    await withStartTimeout(client.connect(link.transport, { ...NO_LIMIT, signal }));
  } catch (thrown) {
    await close();
    throw thrown;
  }
  return {
    junk: link.junk,
    close,
    async listTools() {
      const { tools } = await withStartTimeout(client.listTools(undefined, NO_LIMIT));
      return hidden.hide(tools as Json as ListedTool[]);
    },
    async call(name, args, signal) {
      try {
        const options = { ...NO_LIMIT, signal };
        const marked = await markLongIntegers(args, async () => {
          const { tools } = await client.listTools(undefined, options);
          return tools.find((tool) => tool.name === name)?.inputSchema as JsonSchema | undefined;
        });
        const result = await client.callTool({ name, arguments: marked }, options);
        return hidden.hide(answerOf(result));
      } catch (thrown) {
        signal.throwIfAborted();
        // After any other error the server may or may not have acted.
        if (thrown instanceof ProtocolError && thrown.code === INVALID_PARAMS && !broken)
          return { ok: false, error: hidden.hide(thrown.message) };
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

/** A tool's result as a model is to read it. */
function answerOf({ content, structuredContent, isError }: CallToolResult): Answer {
  const structured = structuredContent as Json | undefined;
  const text = content.map(textOf).join('\n');
  if (isError) return { ok: false, error: text || asText(structured ?? 'The tool failed.') };
  const data = dataIn(text);
  if (structured === undefined) return { ok: true, result: text ? (data ?? text) : { ok: true } };
  const returned = unwrapped(structured, text, content.length);
  if (!leaves(returned).some(([, value]) => isRounded(value)))
    return {
      ok: true,
      result: typeof returned === 'string' ? (dataIn(returned) ?? returned) : returned,
    };
  // The SDK has rounded a long integer, whose digits only the text still has.
  if (!/\d{16}/.test(text))
    throw new ServerProblem('gave an integer too long to keep, and no text that has its digits');
  return { ok: true, result: data ?? text };
}

/** Python's SDK wraps what is no map in `{result: …}`, and gives it bare as the content, a part for each entry of a list. */
function unwrapped(structured: Json, text: string, parts: number): Json {
  const result =
    isObject(structured) && Object.keys(structured).length === 1 ? structured.result : undefined;
  if (result === undefined || isDeepStrictEqual(parseJson(text), structured)) return structured;
  const isContent = isList(result)
    ? result.length === parts
    : result === text || isDeepStrictEqual(result, parseJson(text));
  return isContent ? result : structured;
}

function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(Number(value)) < 1e21;
}

/** Models get tool results as text, so anything else is only named. */
function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return `[${part.name}: ${part.uri}]`;
  if (part.type !== 'resource') return `[${part.type}: ${part.mimeType}]`;
  return 'text' in part.resource ? part.resource.text : `[file: ${part.resource.uri}]`;
}

/** Most servers send JSON as text. */
function dataIn(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
}
