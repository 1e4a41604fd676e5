import OpenAI from 'openai';
import { Secrets } from '../../base/text/secrets';
import { isSameServer, OPENAI_URL } from '../../base/text/server-url';
import { sentence } from '../../base/text/wording';
import { ModelError, RETRY } from '../chat-model';
import { describeModel, type Endpoint } from '../endpoints';
import { explain } from './openai-errors';
import { serverFetch } from './server-fetch';

/** The SDK reads OpenAI's credentials from the environment. Other servers must get none of them. */
export function createClient({ baseUrl, apiVersion }: Endpoint, key: string | undefined): OpenAI {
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
    fetch: serverFetch,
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
    const { message, remedy, usage } = call.signal.aborted
      ? new ModelError(`gave no reply within ${timeoutSeconds} s (limits.timeout)`, RETRY)
      : explain(thrown, endpoint, key);
    throw new ModelError(
      sentence(`${describeModel(endpoint)} ${withoutPath(message, endpoint)}`),
      remedy,
      usage,
    );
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
