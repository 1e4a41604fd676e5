import { child, isList, parseJson } from '../data/json';
import { readText } from './reply-size';
import { serverFetch } from './server-fetch';

const PATIENCE_MS = 4000;

/** The models that a server says it has. Many will not say, and then the list is empty. */
export async function listModels(baseUrl: string, key: string | undefined): Promise<string[]> {
  try {
    const response = await serverFetch(`${baseUrl.replace(/\/$/, '')}/models`, {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const listed = child(parseJson(await readText(response)), 'data');
    const ids = isList(listed) ? listed.map((model) => child(model, 'id')) : [];
    return ids.filter((id) => typeof id === 'string').sort();
  } catch {
    return [];
  }
}
