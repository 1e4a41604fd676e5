import { randomUUID } from 'node:crypto';
import { type Json, parseJson } from '../data/json';
import { type ChatModel, ModelError } from '../models/chat-model';
import { toWire } from '../models/chat-wire';
import { type KeySource, keyFor } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import { demandSize, readText } from '../models/reply-size';
import type { Traffic } from '../models/traffic';
import { excerpt, messageOf } from '../text/wording';
import type { AgentFunction, AgentRequest } from '../world/agent-api';
import { readReply } from './reply';

type Send = (request: AgentRequest, signal: AbortSignal) => Promise<Json>;

/** The user's own agent, behind the interface of a model, so that keys, waits and limits apply to it too. */
export async function connectAgent(
  endpoint: Endpoint,
  own: AgentFunction | undefined,
  { keys, timeoutSeconds, traffic }: { keys: KeySource; timeoutSeconds: number; traffic: Traffic },
): Promise<ChatModel> {
  const key = keyFor(endpoint, keys);
  const { attempt } = await import('../models/openai-client');
  const send = own ? called(own) : await posted(endpoint, key);
  const agent: ChatModel = {
    complete: ({ conversation = randomUUID(), ...request }, { signal }) =>
      attempt(endpoint, key, timeoutSeconds, signal, async (signal) => {
        const start = performance.now();
        const wire = { conversation, tools: [], ...toWire(request) } as unknown as AgentRequest;
        const reply = readReply(await send(wire, signal));
        if (endpoint.own?.calls === 'hidden' && reply.calls.length + (reply.made?.length ?? 0) > 0)
          throw new ModelError(
            'told of a call. Take "calls: hidden" out of rehearse.yaml, so that its calls are graded',
          );
        return {
          ...reply,
          usage: {
            model: endpoint.name,
            ...reply.usage,
            ms: Math.round(performance.now() - start),
          },
        };
      }).catch((thrown) => {
        // It may have acted before it failed, so it is asked again only if it said that it was busy.
        const isRisky =
          thrown instanceof ModelError && thrown.remedy?.type === 'retry' && !thrown.remedy.busy;
        throw isRisky ? new ModelError(thrown.message) : thrown;
      }),
  };
  return traffic.guard(agent, endpoint);
}

function called(agent: AgentFunction): Send {
  return (request, signal) =>
    new Promise<unknown>((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      Promise.resolve(agent(structuredClone(request), { signal })).then(resolve, reject);
    })
      .then((reply) => JSON.stringify(reply) ?? 'null')
      .catch((thrown) => {
        throw new ModelError(`threw: ${excerpt(messageOf(thrown), 300)}`);
      })
      .then((text) => {
        demandSize(text.length);
        return parseJson(text) ?? null;
      });
}

async function posted(endpoint: Endpoint, key: string | undefined): Promise<Send> {
  const { createClient } = await import('../models/openai-client');
  const { withoutKey } = await import('../models/openai-errors');
  const client = createClient(endpoint, key);
  return async (body, signal) => {
    const response = await client.post(endpoint.baseUrl, { body, signal }).asResponse();
    const text = withoutKey(await readText(response), key);
    const isPlain = response.headers.get('content-type')?.startsWith('text/plain');
    const reply = isPlain ? text : parseJson(text);
    if (reply === undefined)
      throw new ModelError(
        `answered with neither JSON nor text/plain: ${excerpt(text) || 'the body was empty'}`,
      );
    return reply;
  };
}
