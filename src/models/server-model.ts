import { APIError } from 'openai';
import { type Json, parseJson } from '../data/json';
import { excerpt } from '../text/wording';
import { ADAPTATIONS, type Adaptation, adapted, type Sending } from './adaptations';
import { APIS, bodyOf } from './apis';
import { type CallOptions, type ChatModel, type ChatReply, ModelError, RETRY } from './chat-model';
import { complaintDespite200 } from './complaint';
import { sizeIfCut } from './cut-prompt';
import { describeModel, type Endpoint } from './endpoints';
import { cutNotice } from './limitations';
import { attempt, createClient } from './openai-client';
import { withoutKey } from './openai-errors';
import { readText } from './reply-size';
import { eventsIn } from './server-events';
import type { Traffic } from './traffic';

/** A request's shape is refused with these. llama.cpp answers 500 when a chat template objects. */
const REFUSALS = [400, 404, 422, 500, 501];
/** Some refusals go on to quote the request, whose words would be taken for signs. */
const MOST_READ = 600;

/** A model on any server that speaks one of OpenAI's APIs. It sends one request for each call. */
export function serverModel(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
  traffic: Traffic,
): ChatModel {
  const { name, parameters } = endpoint;
  const client = createClient(endpoint, key);
  const learnt = traffic.adaptationsOf(endpoint);

  function parse(received: string, { headers }: Response): Json {
    const text = withoutKey(received, key);
    const body = parseJson(text) ?? text;
    const error = complaintDespite200(body);
    if (!error) return body;
    const status = typeof error.code === 'number' && error.code >= 400 ? error.code : undefined;
    throw new APIError(status, error, undefined, headers);
  }

  async function* chunksIn(response: Response): AsyncGenerator<Json> {
    for await (const data of eventsIn(response)) {
      const chunk = parse(data, response);
      // Passing over it could lose a word of the reply.
      if (typeof chunk === 'string')
        throw new ModelError(`streamed something that is not JSON: ${excerpt(chunk)}`, RETRY);
      yield chunk;
    }
  }

  async function send(sending: Sending, { signal, onText }: CallOptions): Promise<ChatReply> {
    const { address, gather, read } = APIS[sending.api];
    const start = performance.now();
    const response = await client
      .post(address(endpoint), { body: bodyOf(sending, name), signal })
      .asResponse();
    const body = response.headers.get('content-type')?.includes('event-stream')
      ? await gather(chunksIn(response), onText ?? (() => {}))
      : parse(await readText(response), response);
    const reply = read(body, Math.round(performance.now() - start));
    const cutFrom = sizeIfCut(sending, reply.usage.input, body);
    if (cutFrom) traffic.tellOnce(cutNotice([name]));
    return { ...reply, usage: { model: name, ...reply.usage, ...(cutFrom && { cutFrom }) } };
  }

  /** A cure is new to this request and changes it, so a call can adapt only so often. */
  function cureFor(thrown: unknown, wanted: Sending, used: ReadonlySet<Adaptation>) {
    if (!(thrown instanceof APIError) || !REFUSALS.includes(thrown.status)) return undefined;
    const words = thrown.message.slice(0, MOST_READ);
    const written = (...more: Adaptation[]) =>
      JSON.stringify(bodyOf(adapted(wanted, new Set([...used, ...more])), name));
    return ADAPTATIONS.find(
      (one) => one.signs.every((sign) => sign.test(words)) && written(one) !== written(),
    );
  }

  return {
    complete: ({ messages, tools }, { signal, onText }) =>
      attempt(endpoint, key, timeoutSeconds, signal, async (signal) => {
        const api = endpoint.api === 'responses' ? 'responses' : 'chat';
        const streams = onText !== undefined;
        const wanted: Sending = {
          api,
          messages,
          tools,
          parameters,
          streams,
          noText: '',
          omitted: [],
        };
        // Other calls may learn more while this one is under way.
        const used = new Set(learnt);
        try {
          return await send(adapted(wanted, used), { signal, onText });
        } catch (thrown) {
          const cure = cureFor(thrown, wanted, used);
          if (!cure) throw thrown;
          learnt.add(cure);
          traffic.tellOnce(`${describeModel(endpoint)} ${cure.told}.`);
          throw new ModelError(cure.told, { type: 'adapted' });
        }
      }),
  };
}
