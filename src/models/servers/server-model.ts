import { APIError } from 'openai';
import { asText, child, type Json } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { parseReply, partsOfCall, readCall } from '../calls';
import {
  type CallOptions,
  type ChatModel,
  type ChatReply,
  ModelError,
  RETRY,
  type Usage,
} from '../chat-model';
import { describeModel, type Endpoint } from '../endpoints';
import { CUT_ADVICE, cutNotice } from '../limitations';
import { demandShallow, eventsIn, readText } from '../reply-body';
import { usageIn } from '../tokens';
import type { Traffic } from '../traffic';
import { ADAPTATIONS, type Adaptation, adapted, type WireRequest } from './adaptations';
import { gatherChat } from './chat-stream';
import { fromWire, toWire } from './chat-wire';
import { sizeIfCut } from './cut-prompt';
import { errorDespite200, quoting } from './error-body';
import { listModels, ollamaContext } from './list-models';
import { attempt, createClient } from './openai-client';
import {
  CHAT_ONLY,
  fromResponses,
  gatherResponse,
  responsesParameters,
  toResponses,
} from './responses-wire';

/** A request's shape is refused with these. llama.cpp answers 500 when a chat template objects. */
const REFUSALS = [400, 404, 422, 500, 501];
/** Some refusals go on to quote the request, whose words would be taken for signs. */
const MAX_READ = 600;

/** How each of OpenAI's two APIs is addressed, written and read. */
const APIS = {
  chat: {
    address: () => '/chat/completions',
    write: (request: WireRequest) => ({
      ...request.parameters,
      ...toWire(request),
      ...(request.streams && { stream: true, stream_options: { include_usage: true } }),
    }),
    gather: gatherChat,
    read: fromWire,
  },
  responses: {
    // On Azure's older route it stands beside the deployments, and not under each.
    address: ({ baseUrl }: Endpoint) =>
      `${baseUrl.replace(/(?:(?<=\/openai)\/deployments\/[^/]+)?\/?$/, '')}/responses`,
    write: (request: WireRequest) => ({
      ...responsesParameters(request.parameters),
      ...toResponses(request),
      ...(request.streams && { stream: true }),
    }),
    gather: gatherResponse,
    read: fromResponses,
  },
};

/** A model on any server that speaks one of OpenAI's APIs. It sends one request for each call. */
export function serverModel(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
  traffic: Traffic,
): ChatModel {
  const { name, baseUrl, parameters, keyAdvice } = endpoint;
  const api = endpoint.api === 'responses' ? 'responses' : 'chat';
  const client = createClient(endpoint, key);
  const learnt = traffic.adaptationsOf(endpoint);
  let context: Promise<number | undefined> | undefined;
  const askContext = () => {
    context ??= ollamaContext(baseUrl, key, name);
    return context;
  };

  async function send(
    request: WireRequest,
    { signal, onText, counts }: CallOptions,
  ): Promise<ChatReply> {
    const { address, gather, read } = APIS[request.api];
    for (const key of request.api === 'responses' ? CHAT_ONLY : [])
      if (key in parameters)
        traffic.tellOnce(
          `The Responses API has no ${key}, so ${describeModel(endpoint)} runs without it.`,
        );
    const start = performance.now();
    const response = await client
      .post(address(endpoint), { body: bodyOf(request, name), signal })
      .asResponse();
    const body = response.headers.get('content-type')?.includes('event-stream')
      ? await gather(chunksIn(response), (text) => onText?.(secrets.hide(text)))
      : parse(await readText(response), response);
    demandShallow(body);
    const usage = { model: name, ...usageIn(body), ms: Math.round(performance.now() - start) };
    const contextOf = child(body, 'system_fingerprint') === 'fp_ollama' ? askContext : undefined;
    const cutFrom = await sizeIfCut(request, usage.input, counts, contextOf);
    if (cutFrom) {
      traffic.tellOnce(cutNotice([name]));
      const problem = `counted ${usage.input} tokens of about ${cutFrom}, so it probably cut the prompt. ${CUT_ADVICE}`;
      throw new ModelError(problem, undefined, { ...usage, cutFrom });
    }
    try {
      return { ...read(body), usage };
    } catch (thrown) {
      // A body with no message is paid for too, if it counts tokens.
      throw thrown instanceof ModelError && usage.input
        ? new ModelError(thrown.message, thrown.recovery, usage)
        : thrown;
    }
  }

  /** An adaptation is new to this request and changes it, so a call can adapt only so often. */
  function adaptationFor(thrown: unknown, wanted: WireRequest, used: ReadonlySet<Adaptation>) {
    if (!(thrown instanceof APIError) || !REFUSALS.includes(thrown.status)) return undefined;
    const words = thrown.message.slice(0, MAX_READ);
    const written = (...more: Adaptation[]) =>
      JSON.stringify(bodyOf(adapted(wanted, new Set([...used, ...more])), name));
    return ADAPTATIONS.find(
      (one) => one.signs.every((sign) => sign.test(words)) && written(one) !== written(),
    );
  }

  return {
    list: async () => (await listModels(baseUrl, key)).names,
    complete: ({ messages, tools }, options) =>
      attempt(endpoint, key, timeoutSeconds, options.signal, async (signal) => {
        const streams = options.onText !== undefined;
        const wanted: WireRequest = { api, messages, tools, parameters, streams };
        // Other calls may learn more while this one is under way.
        const used = new Set(learnt);
        const start = performance.now();
        try {
          return await send(adapted(wanted, used), { ...options, signal });
        } catch (thrown) {
          if (thrown instanceof APIError && thrown.code === 'tool_use_failed' && tools.length > 0)
            return refusedCall(thrown, { model: name, ms: Math.round(performance.now() - start) });
          if (thrown instanceof APIError && [401, 403].includes(thrown.status) && keyAdvice)
            traffic.tellOnce(keyAdvice);
          const adaptation = adaptationFor(thrown, wanted, used);
          if (!adaptation) throw thrown;
          learnt.add(adaptation);
          traffic.tellOnce(`${describeModel(endpoint)} ${adaptation.told}.`);
          throw new ModelError(adaptation.told, { type: 'adapted' });
        }
      }),
  };
}

function bodyOf(request: WireRequest, model: string): object {
  const body: Record<string, unknown> = { model, ...APIS[request.api].write(request) };
  for (const key of request.omitted ?? []) delete body[key];
  return body;
}

function parse(text: string, { headers }: Response): Json {
  const body = parseReply(text) ?? text;
  const error = errorDespite200(body);
  if (!error) return body;
  const status = typeof error.code === 'number' && error.code >= 400 ? error.code : undefined;
  throw new APIError(status, error, undefined, headers);
}

async function* chunksIn(response: Response): AsyncGenerator<Json> {
  for await (const data of eventsIn(response)) {
    const chunk = parse(data, response);
    // Passing over it could lose a word of the reply.
    if (typeof chunk === 'string')
      throw new ModelError(`streamed something that is not JSON${quoting(chunk)}`, RETRY);
    demandShallow(chunk);
    yield chunk;
  }
}

/** Groq refuses its model's bad call with an error. That is the model's own doing, so it gets a tool error, as elsewhere. */
function refusedCall({ error }: APIError, usage: Usage): ChatReply {
  const written = asText(child(error as Json, 'failed_generation') ?? '');
  const [, tool = 'unnamed'] = /(?:"name"\s*:\s*"|<function=)([\w.-]+)/.exec(written) ?? [];
  const whole = parseReply(written) ?? null;
  const call = partsOfCall(whole).name
    ? readCall(whole)
    : { id: '', tool, args: {}, malformed: written };
  return { text: '', calls: [call], raw: null, usage: { ...usage, input: 0, output: 0 } };
}
