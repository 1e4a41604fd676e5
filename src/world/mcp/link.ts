import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  deserializeMessage,
  type JSONRPCMessage,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { isLongInteger, type JsonObject, leaves } from '../../base/data/json';
import { type JsonSchema, schemaAt, typesOf } from '../../base/data/json-schema';
import { MEGABYTE } from '../../base/data/memory';
import { outgoingFetch } from '../../base/fetch';
import type { Secrets } from '../../base/text/secrets';
import { excerpt } from '../../base/text/wording';
import { startProgram } from '../program';
import { update } from '../state';
import type { Program, Server } from './server';

/** Far above any result that would be accepted, and low enough that a flood costs little memory. */
const MAX_MESSAGE_BYTES = 16 * MEGABYTE;
const FLOODED = `sent a message of over ${MAX_MESSAGE_BYTES / MEGABYTE} MB`;
const GOODBYE_MS = 1000;

/** The SDK takes arguments as values, so an integer past 2^53 passes through it as marked text. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, 'g');

/** One way to reach a server. */
export interface Link {
  transport: Transport;
  /** The first line that the server printed in place of a message. */
  junk(): string | undefined;
  close(): Promise<void>;
}

/** Tells that the server is gone, in words that go on from "The MCP server …". */
type OnBroken = (problem: string) => void;

/**
 * Starts a server's program. The SDK's own stdio transport would not do: it leaves the program's
 * children running, and keeps to itself both the exit code and any line that is no message.
 */
export function stdioLink(program: Program, hidden: Secrets, onBroken: OnBroken): Link {
  const { child, end, ended } = startProgram(program);
  let unfinished = '';
  let junk: string | undefined;

  const receive = (line: string) => {
    const message = messageIn(line);
    if (message) transport.onmessage?.(message);
    else if (line.trim()) junk ??= excerpt(hidden.hide(line));
  };
  const transport: Transport = {
    async start() {
      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        const lines = chunk.split('\n');
        lines[0] = unfinished + lines[0];
        unfinished = lines.pop() ?? '';
        lines.forEach(receive);
        if (unfinished.length <= MAX_MESSAGE_BYTES) return;
        onBroken(FLOODED);
        child.stdout.destroy();
      });
    },
    send: async (message) => void child.stdin.write(unmarked(serializeMessage(message))),
    close: async () => transport.onclose?.(),
  };

  void ended.then(onBroken);
  return { transport, junk: () => junk, close: end };
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    return deserializeMessage(line);
  } catch {
    return undefined;
  }
}

export function httpLink(
  { url }: Server & { type: 'url' },
  variables: Readonly<Record<string, string>>,
  onBroken: OnBroken,
): Link {
  const [key] = Object.values(variables);
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: key ? { authorization: `Bearer ${key}` } : {} },
    // Another host was not agreed to, and must not get the key.
    redirectPolicy: 'same-origin',
    fetch: async (target, init) => {
      const body = typeof init?.body === 'string' ? unmarked(init.body) : init?.body;
      const response = await outgoingFetch(target, { ...init, body });
      if (init?.method !== 'POST' || !response.body) return response;
      if (response.status === 401 || response.status === 403) {
        const advice = key ? '' : '. Name the variable that holds its key with "api_key_env"';
        onBroken(`answered ${response.status}${advice}`);
      }
      return new Response(limitedBody(response.body, init.signal, onBroken), response);
    },
  });
  return {
    transport,
    junk: () => undefined,
    async close() {
      const goodbye = transport.terminateSession().catch(() => {});
      await Promise.race([goodbye, sleep(GOODBYE_MS, undefined, { ref: false })]);
    },
  };
}

/** The SDK would read a reply of any size, and wait out the time limit for one that broke off. */
function limitedBody(
  body: ReadableStream<Uint8Array>,
  signal: AbortSignal | null | undefined,
  onBroken: OnBroken,
): ReadableStream<Uint8Array> {
  const reader = body.getReader();
  let bytes = 0;
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await reader.read().catch((thrown) => {
        if (!signal?.aborted) onBroken('broke off its answer');
        throw thrown;
      });
      if (done) return stream.close();
      bytes += value.length;
      if (bytes <= MAX_MESSAGE_BYTES) return stream.enqueue(value);
      onBroken(FLOODED);
      await reader.cancel();
      throw new Error(FLOODED);
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** The schema is fetched only for a call that has such an integer. */
export async function markLongIntegers(
  args: JsonObject,
  fetchSchema: () => Promise<JsonSchema | undefined>,
): Promise<JsonObject> {
  const long = leaves(args).filter(([, value]) => isLongInteger(value));
  const schema = long.length > 0 ? await fetchSchema() : undefined;
  return long
    .filter(([path]) => typesOf(schemaAt(schema, path))?.includes('string') === false)
    .reduce((marked, [path, digits]) => update(marked, path, () => MARK + digits), args);
}

/** A message's JSON, with the marked ones as numbers again. */
function unmarked(json: string): string {
  return json.replace(MARKED, '$1');
}
