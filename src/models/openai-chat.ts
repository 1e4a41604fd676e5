import OpenAI from 'openai';
import { Stream } from 'openai/core/streaming';
import { type Json, parseJson } from '../data/json';
import { sentence } from '../text/wording';
import { type CallOptions, type ChatModel, type ChatRequest, ModelError } from './chat-model';
import { gather } from './chat-stream';
import { fromWire, toWire } from './chat-wire';
import { describeModel, type Endpoint } from './endpoints';
import { explain, withoutKey } from './openai-errors';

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
    async complete(request, { signal, onText }) {
      signal.throwIfAborted();
      // The SDK's own timeout stops at the headers, and would miss a body that stalls.
      const call = new AbortController();
      const abort = () => call.abort();
      const timer = setTimeout(abort, timeoutSeconds * 1000);
      signal.addEventListener('abort', abort);
      const start = performance.now();
      try {
        const body = await post(request, { signal: call.signal, onText });
        const reply = fromWire(body, Math.round(performance.now() - start));
        return { ...reply, usage: { model: endpoint.name, ...reply.usage } };
      } catch (thrown) {
        signal.throwIfAborted();
        const { message, retry } = call.signal.aborted
          ? new ModelError(`gave no reply within ${timeoutSeconds} s (limits.timeout)`, {})
          : explain(thrown, endpoint, key);
        throw new ModelError(sentence(`${describeModel(endpoint)} ${message}`), retry);
      } finally {
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
      }
    },
  };
}

/** The SDK reads OpenAI's credentials from the environment. Other servers must get none of them. */
function createClient({ baseUrl, keyVariable }: Endpoint, key: string | undefined): OpenAI {
  const foreign = keyVariable !== 'OPENAI_API_KEY';
  const custom = foreign ? process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) : [];
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key, though the header below decides what is sent.
    apiKey: 'unused',
    defaultHeaders: {
      ...Object.fromEntries((custom ?? []).map((name) => [name.trim(), null])),
      Authorization: key ? `Bearer ${key}` : null,
    },
    adminAPIKey: null,
    ...(foreign && { organization: null, project: null }),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
}
