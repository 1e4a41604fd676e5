// What a server tells of its models. Many will not say.

import { child, isList, parseJson } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { originOfServer } from '../../base/text/server-url';
import { messageOf, sentence } from '../../base/text/wording';
import type { Endpoint } from '../endpoints';
import { readText } from '../reply-body';
import { nameOfStatus, quoting } from './error-body';
import { anthropicRoute, serverFetch } from './server-fetch';

const PATIENCE_MS = 4000;

/** `refusal` is present if the server cannot be reached or will not take the key, as a sentence. */
export async function listModels(baseUrl: string, key: string | undefined, api?: Endpoint['api']) {
  const { root, headers } = anthropicRoute(baseUrl, key);
  const { listed, refusal } = await (api === 'anthropic'
    ? listAt(`${root}/v1/models?limit=1000`, 'data', key, headers)
    : listAt(`${baseUrl.replace(/\/$/, '')}/models`, 'data', key));
  const names = listed.map((model) => child(model, 'id')).filter((id) => typeof id === 'string');
  return {
    names: names.sort(),
    refusal: refusal && sentence(`${originOfServer(baseUrl)} ${refusal}`),
  };
}

/** The context with which Ollama has loaded a model. It drops whole messages to fit, which a count hardly shows. */
export async function ollamaContext(
  baseUrl: string,
  key: string | undefined,
  name: string,
): Promise<number | undefined> {
  const { listed: loaded } = await listAt(
    `${baseUrl.replace(/(?:\/v1)?\/?$/, '')}/api/ps`,
    'models',
    key,
  );
  const model = loaded.find((one) =>
    [child(one, 'name'), child(one, 'model')].some((id) => id === name || id === `${name}:latest`),
  );
  const context = child(model, 'context_length');
  return typeof context === 'number' ? context : undefined;
}

async function listAt(
  url: string,
  field: string,
  key: string | undefined,
  headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {},
) {
  // A refusal may quote it.
  secrets.add(key);
  try {
    const response = await serverFetch(url, {
      headers,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const text = await readText(response);
    const listed = child(parseJson(text), field);
    const isRefused = response.status === 401 || response.status === 403;
    const refusal = isRefused
      ? `answered ${nameOfStatus(response.status)}${quoting(text)}`
      : undefined;
    return { listed: isList(listed) ? listed : [], refusal };
  } catch (thrown) {
    return { listed: [], refusal: `could not be reached${quoting(messageOf(thrown))}` };
  }
}
