import OpenAI, { APIError } from 'openai';
import { asText, child, type Json } from '../../base/data/json';
import { NetworkError } from '../../base/fetch';
import { Secrets } from '../../base/text/secrets';
import { isSameServer, OPENAI_URL } from '../../base/text/server-url';
import { messageOf, sentence } from '../../base/text/wording';
import { ModelError, RETRY, STOP } from '../chat-model';
import { describeModel, type Endpoint } from '../endpoints';
import { nameOfStatus, quoting } from './error-body';
import { postingFetch } from './server-fetch';

const ADD_CREDIT = 'Add credit or raise the quota with the provider';
const BUSY = ['rate_limit_exceeded', 'rate_limit_error', 'overloaded_error'];

/** Faults that every later call would meet, though their status does not say so. */
const LASTING: readonly [sign: RegExp, advice: string][] = [
  [/API key not valid|valid API key|API key expired/i, 'Check the key'],
  [/credit balance is too low|enforced_spend_limit_reached/i, ADD_CREDIT],
  [/"quotaId":"[^"]*PerDay/, "The day's quota is used up. Go on tomorrow, or raise it"],
  [
    /enable-auto-tool-choice/,
    'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for this model',
  ],
  [/requires --jinja/, 'Start llama-server with --jinja'],
  [/does not support tools|support tool use/i, 'Choose a model that can call tools'],
];

/** The SDK reads OpenAI's credentials from the environment. Other servers must get none of them. */
export function createClient(
  { baseUrl, apiVersion }: Endpoint,
  key: string | undefined,
  fetch = postingFetch,
): OpenAI {
  const foreign = ![OPENAI_URL, process.env.OPENAI_BASE_URL].some((url) =>
    isSameServer(url, baseUrl),
  );
  const custom = foreign ? process.env.OPENAI_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) : [];
  return new OpenAI({
    baseURL: baseUrl,
    // The SDK insists on a key, though the headers below decide what is sent.
    apiKey: 'unused',
    defaultHeaders: {
      ...Object.fromEntries((custom ?? []).map((name) => [name.trim(), null])),
      Authorization: key && !apiVersion ? `Bearer ${key}` : null,
      ...(key && apiVersion && { 'api-key': key }),
    },
    ...(apiVersion && { defaultQuery: { 'api-version': apiVersion } }),
    fetch,
    adminAPIKey: null,
    ...(foreign && { organization: null, project: null }),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  });
}

/** Makes one call within the time limit, and turns whatever goes wrong into a `ModelError`. */
export async function attempt<Result>(
  endpoint: Endpoint,
  key: string | undefined,
  timeoutSeconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  // The SDK's own timeout stops at the headers, and would miss a body that stalls.
  const call = new AbortController();
  const abort = () => call.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  signal.addEventListener('abort', abort);
  try {
    return await work(call.signal);
  } catch (thrown) {
    signal.throwIfAborted();
    const error = call.signal.aborted
      ? new ModelError(`gave no reply within ${timeoutSeconds} s (limits.timeout)`, RETRY)
      : explain(thrown, endpoint, key);
    const message = sentence(`${describeModel(endpoint)} ${withoutPath(error.message, endpoint)}`);
    throw new ModelError(message, error.recovery, error.usage);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
  }
}

/** The path of an agent's URL may hold a token, and an error may quote it. */
function withoutPath(message: string, { own, baseUrl }: Endpoint): string {
  const parts = own ? baseUrl.split('/').slice(3) : [];
  return parts.reduce((hidden, part) => hidden.add(part, 'path'), new Secrets()).hide(message);
}

/** What went wrong in a call, as the end of a sentence that starts with the model's name. */
function explain(thrown: unknown, endpoint: Endpoint, key: string | undefined): ModelError {
  if (thrown instanceof ModelError) return thrown;
  if (!(thrown instanceof APIError) || (thrown.status === undefined && !thrown.error))
    return unreached(thrown);
  const { status = 500, code, headers } = thrown;
  const words = asText(child(thrown.error as Json, 'message') ?? '');
  const answer = `answered ${nameOfStatus(thrown.status)}${quoting(words)}`;
  const stop = (advice: string) => new ModelError(`${answer}. ${advice}`, STOP);
  if (status < 400) {
    const unfollowed = `answered with ${words}, which was not followed`;
    return new ModelError(
      `${unfollowed}. If you trust that address, put it in rehearse.yaml`,
      STOP,
    );
  }
  const afterMs = waitAskedIn(headers, thrown.message);
  if (status === 503)
    return new ModelError(answer, { type: 'retry', afterMs, busy: true, notReady: true });
  const said = `${thrown.message} ${JSON.stringify(thrown.error)}`;
  if (canNeverFit(said))
    return new ModelError(
      `${answer}. No wait would help: shorten the request, or raise that limit`,
    );
  const [, cure] = LASTING.find(([sign]) => sign.test(said)) ?? [];
  if (cure) return stop(cure);
  if (status === 401 || status === 403) {
    const advice = key ? 'Check the key' : `No key was sent: ${howToSendKey(endpoint)}`;
    // Some providers answer 403 to one message that they dislike.
    return new ModelError(`${answer}. ${advice}`, status === 401 ? STOP : undefined);
  }
  if (status === 404 && endpoint.own) return stop('Check agent.url');
  if (status === 404 && endpoint.api === 'anthropic')
    return stop("Check the model's name, and that the server has Anthropic's Messages API");
  if (status === 404) {
    const advice = endpoint.apiVersion
      ? 'Check api_version, and that the base URL ends in /openai/deployments/NAME'
      : "Check the model's name, and that the base URL is whole: most end in /v1";
    const api = endpoint.api === 'responses' ? '. Not every server has the Responses API' : '';
    return stop(advice + api);
  }
  if (status === 402 || code === 'insufficient_quota' || thrown.type === 'insufficient_quota')
    return stop(ADD_CREDIT);
  if (status < 500 && ![408, 409, 429].includes(status)) return new ModelError(answer);
  // 529 is Anthropic's word for being overloaded. Within a stream, an error has only its name.
  const busy =
    [429, 529].includes(status) ||
    BUSY.includes(code ?? thrown.type ?? '') ||
    afterMs !== undefined;
  return new ModelError(answer, { type: 'retry', afterMs, busy });
}

/** The request alone is above the whole allowance, or the whole context. */
function canNeverFit(said: string): boolean {
  const figure = (name: string) =>
    Number(
      new RegExp(String.raw`\b${name}:? ~?(\d[\d,]*)`, 'i').exec(said)?.[1]?.replaceAll(',', ''),
    );
  return (
    /request (?:is )?too large|context_length_exceeded|exceed_context_size/i.test(said) ||
    figure('requested') > figure('limit')
  );
}

function howToSendKey({ keyVariable, own }: Endpoint): string {
  if (keyVariable) return `${keyVariable} is not set`;
  return `name its variable with ${own ? 'agent.api_key_env' : 'api_key_env in rehearse.yaml'}`;
}

/** `Retry-After` is seconds or a date. Gemini sends none, and names the wait in its message. */
function waitAskedIn(headers: Headers | undefined, message: string): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const ms =
    Number(headers?.get('retry-after-ms')) ||
    Number(after) * 1000 ||
    Number(/retry in ([\d.]+)s/i.exec(message)?.[1]) * 1000 ||
    Date.parse(/[a-z]/i.test(after) ? after : '') - Date.now();
  return ms > 0 ? ms : undefined;
}

function unreached(thrown: unknown): ModelError {
  if (thrown instanceof Error && thrown.cause) return unreached(thrown.cause);
  return thrown instanceof NetworkError && thrown.advice
    ? new ModelError(`could not be reached: ${thrown.message}`, thrown.isLasting ? STOP : RETRY)
    : new ModelError(`could not be reached (${messageOf(thrown)}). Is the server running?`, RETRY);
}
