import OpenAI from 'openai';
import { Stream } from 'openai/core/streaming';
import { type Json, parseJson } from '../data/json';
import type { CallOptions, ChatModel, ChatRequest } from './chat-model';
import { gather } from './chat-stream';
import { fromWire, toWire } from './chat-wire';
import type { Endpoint } from './endpoints';
import { attempt, createClient } from './openai-client';
import { withoutKey } from './openai-errors';

/** A model on any server that speaks OpenAI's Chat Completions. It tries each call once. */
export function openAiChat(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
): ChatModel {
  const client = createClient(endpoint, key);
  let canStream = true;

  async function post(request: ChatRequest, { signal, onText }: CallOptions): Promise<Json> {
    const streaming = onText &&
      canStream && { stream: true, stream_options: { include_usage: true } };
    const body = { ...endpoint.parameters, model: endpoint.name, ...toWire(request), ...streaming };
    let response: Response;
    try {
      response = await client.post('/chat/completions', { body, signal }).asResponse();
    } catch (thrown) {
      const refusesStreams =
        thrown instanceof OpenAI.APIError && /\bstream(_options|ing)?\b/i.test(thrown.message);
      if (!streaming || !refusesStreams) throw thrown;
      canStream = false;
      return post(request, { signal });
    }
    if (onText && response.headers.get('content-type')?.includes('event-stream')) {
      return gather(Stream.fromSSEResponse<Json>(response, new AbortController(), client), onText);
    }
    const text = withoutKey(await response.text(), key);
    return parseJson(text) ?? text;
  }

  return {
    complete: (request, { signal, onText }) =>
      attempt(endpoint, key, timeoutSeconds, signal, async (signal) => {
        const start = performance.now();
        const body = await post(request, { signal, onText });
        const reply = fromWire(body, Math.round(performance.now() - start));
        return { ...reply, usage: { model: endpoint.name, ...reply.usage } };
      }),
  };
}
