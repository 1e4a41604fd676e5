import { setImmediate as breathe } from 'node:timers/promises';
import { APIError } from 'openai';
import pLimit from 'p-limit';
import { asText, child, type Json } from '../../base/data/json';
import { lazily } from '../../base/data/memoize';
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
import { gatherAnthropic } from './anthropic-stream';
import { conversationOf, fromAnthropic, NOT_IN_ANTHROPIC, toAnthropic } from './anthropic-wire';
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
const STALE_THINKING = /^(?=.*thinking).*(?:different conversation|signature|cannot be modified)/is;

/**
 * Replies that come together go on one to a turn of the event loop. Otherwise no next request would
 * leave until all were graded, and they would come together again.
 */
const inTurn = pLimit(1);

/** How each API is addressed, written and read. */
const APIS = {
  chat: {
    title: 'Chat Completions',
    lacks: [],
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
    title: 'Responses',
    lacks: CHAT_ONLY,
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
  anthropic: {
    title: 'Messages',
    lacks: NOT_IN_ANTHROPIC,
    address: () => '/v1/messages',
    write: toAnthropic,
    gather: gatherAnthropic,
    read: fromAnthropic,
  },
};

/** A model on any server that speaks one of these APIs. It sends one request for each call. */
export async function serverModel(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
  traffic: Traffic,
): Promise<ChatModel> {
  const { name, baseUrl, parameters, keyAdvice } = endpoint;
  const api = endpoint.api === 'responses' || endpoint.api === 'anthropic' ? endpoint.api : 'chat';
  const post = await postTo(endpoint, key);
  let refusedSeals: readonly string[] = [];
  const learnt = traffic.adaptationsOf(endpoint);
  const askContext = lazily(() => ollamaContext(baseUrl, key, name));

  async function send(
    request: WireRequest,
    { signal, onText, counts }: CallOptions,
  ): Promise<ChatReply> {
    const { title, lacks, address, gather, read } = APIS[request.api];
    for (const key of lacks)
      if (key in parameters)
        traffic.tellOnce(
          `The ${title} API has no ${key}, so ${describeModel(endpoint)} runs without it.`,
        );
    const start = performance.now();
    const response = await post(address(endpoint), { body: bodyOf(request), signal });
    const body = response.headers.get('content-type')?.includes('event-stream')
      ? await gather(chunksIn(response), (text) => onText?.(secrets.hide(text)))
      : parse(await readText(response), response);
    demandShallow(body);
    const usage = { model: name, ...usageIn(body), ms: Math.round(performance.now() - start) };
    await inTurn(breathe);
    const contextOf = child(body, 'system_fingerprint') === 'fp_ollama' ? askContext : undefined;
    // The count falls when thinking is left out, and that is no cut.
    const hasThought = request.messages.some((one) => 'raw' in one && child(one.raw, 'seal'));
    const cutFrom = await sizeIfCut(request, usage.input, hasThought ? [] : counts, contextOf);
    if (cutFrom) {
      traffic.tellOnce(cutNotice([name]));
      const problem = `counted ${usage.input} tokens of about ${cutFrom}, so it probably cut the prompt. ${CUT_ADVICE}`;
      throw new ModelError(problem, undefined, { ...usage, cutFrom });
    }
    try {
      return { ...read(body, request), usage };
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
      JSON.stringify(bodyOf(adapted(wanted, new Set([...used, ...more]))));
    return ADAPTATIONS.find(
      (one) => one.signs.every((sign) => sign.test(words)) && written(one) !== written(),
    );
  }

  /** Leaving out only the block that is named is not enough. Other conversations keep theirs. */
  function dropsThinking(thrown: unknown, sent: WireRequest): boolean {
    if (api !== 'anthropic' || !(thrown instanceof APIError) || thrown.status !== 400) return false;
    if (!STALE_THINKING.test(thrown.message.slice(0, MAX_READ))) return false;
    const { seals } = conversationOf(sent);
    refusedSeals = [...refusedSeals, ...seals];
    return seals.length > 0;
  }

  return {
    list: async () => (await listModels(baseUrl, key, endpoint.api)).names,
    complete: ({ messages, tools }, options) =>
      attempt(endpoint, key, timeoutSeconds, options.signal, async (signal) => {
        const streams = options.onText !== undefined;
        const wanted: WireRequest = {
          api,
          model: name,
          messages,
          tools,
          parameters,
          streams,
          refusedSeals,
        };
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
          if (dropsThinking(thrown, adapted(wanted, used))) {
            const told = 'refused some of its earlier thinking, so it goes on without that';
            traffic.tellOnce(`${describeModel(endpoint)} ${told}.`);
            throw new ModelError(told, { type: 'adapted' });
          }
          const adaptation = adaptationFor(thrown, wanted, used);
          if (!adaptation) throw thrown;
          learnt.add(adaptation);
          traffic.tellOnce(`${describeModel(endpoint)} ${adaptation.told}.`);
          throw new ModelError(adaptation.told, { type: 'adapted' });
        }
      }),
  };
}

/** Anthropic's SDK is loaded only for its own API. */
async function postTo(endpoint: Endpoint, key: string | undefined) {
  if (endpoint.api === 'anthropic')
    return (await import('./anthropic-client')).anthropicPost(endpoint.baseUrl, key);
  const client = createClient(endpoint, key);
  return (path: string, options: { body: object; signal: AbortSignal }) =>
    client.post(path, options).asResponse();
}

function bodyOf(request: WireRequest): object {
  const body: Record<string, unknown> = {
    model: request.model,
    ...APIS[request.api].write(request),
  };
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
