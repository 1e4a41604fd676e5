import { APIError as AnthropicError, BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk';
import { APIError } from 'openai';
import { anthropicRoute, postingFetch } from './server-fetch';

/** Every option that the SDK would look for in the environment, or on disk, is given. */
class Client extends BaseAnthropic {
  declare _options: ClientOptions;

  constructor(baseUrl: string, key: string | undefined) {
    const { root, headers } = anthropicRoute(baseUrl, key);
    super({
      baseURL: root,
      // With no key the SDK looks for one, though the headers below decide what is sent.
      apiKey: 'unused',
      webhookKey: null,
      fetch: postingFetch,
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
      streamIdleTimeout: null,
      logLevel: 'off',
      openTelemetry: { propagation: false, traces: false },
    });
    // As an option, these would be merged with ANTHROPIC_CUSTOM_HEADERS.
    this._options.defaultHeaders = { authorization: null, ...headers };
  }
}

/** Posts a body. A refusal is thrown as OpenAI's SDK throws it, so that one place explains both. */
export function anthropicPost(baseUrl: string, key: string | undefined) {
  const client = new Client(baseUrl, key);
  return (path: string, options: { body: object; signal: AbortSignal }): Promise<Response> =>
    client
      .post(path, options)
      .asResponse()
      .catch((thrown) => {
        if (!(thrown instanceof AnthropicError) || !thrown.status) throw thrown;
        throw new APIError(thrown.status, thrown.error?.error, undefined, thrown.headers);
      });
}
