// What a server tells of its models. Many will not say.
import { child, isList, parseJson } from '../../base/data/json';
import { readText } from '../reply-body';
import { serverFetch } from './server-fetch';

const PATIENCE_MS = 4000;

export async function listModels(baseUrl: string, key: string | undefined): Promise<string[]> {
  const listed = await listAt(`${baseUrl.replace(/\/$/, '')}/models`, 'data', key);
  return listed
    .map((model) => child(model, 'id'))
    .filter((id) => typeof id === 'string')
    .sort();
}

/** The context with which Ollama has loaded a model. It drops whole messages to fit, which a count hardly shows. */
export async function ollamaContext(
  baseUrl: string,
  key: string | undefined,
  name: string,
): Promise<number | undefined> {
  const loaded = await listAt(`${baseUrl.replace(/(?:\/v1)?\/?$/, '')}/api/ps`, 'models', key);
  const model = loaded.find((one) =>
    [child(one, 'name'), child(one, 'model')].some((id) => id === name || id === `${name}:latest`),
  );
  const context = child(model, 'context_length');
  return typeof context === 'number' ? context : undefined;
}

async function listAt(url: string, field: string, key: string | undefined) {
  try {
    const response = await serverFetch(url, {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const listed = child(parseJson(await readText(response)), field);
    return isList(listed) ? listed : [];
  } catch {
    return [];
  }
}
