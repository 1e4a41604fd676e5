import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { outgoingFetch } from '../../base/fetch';
import { FLOODED, type Link, MAX_MESSAGE_BYTES, type OnBroken } from './link';
import { unmarked } from './long-integers';
import type { Server } from './server';
import type { Variables } from './variables';

const GOODBYE_MS = 1000;

export function httpLink(
  { url }: Server & { type: 'url' },
  variables: Variables,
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
