import { parseJson } from '../../base/data/json';
import { type Answer, outgoingFetch, outgoingPost } from '../../base/fetch';
import { ANTHROPIC_URL, isSameServer } from '../../base/text/server-url';
import { messageOf } from '../../base/text/wording';
import { readText } from '../reply-body';
import { errorIn } from './error-body';

const MAX_REDIRECTS = 5;

/** Where the paths of Anthropic's API start on a server, and the headers of each request. */
export function anthropicRoute(baseUrl: string, key: string | undefined) {
  const headers: Record<string, string> = {
    // Later versions refuse `temperature`, and other servers do not know them.
    'anthropic-version': '2023-06-01',
    ...(key && { authorization: `Bearer ${key}` }),
    // Some servers that imitate the API read only its older header.
    ...(key && !isSameServer(ANTHROPIC_URL, baseUrl) && { 'x-api-key': key }),
  };
  return { root: baseUrl.replace(/(?:\/v1(?:\/messages)?)?\/?$/, ''), headers };
}

/**
 * `fetch` for a request that may hold a key. It follows a redirect only within the origin, since
 * `fetch` itself would take an `api-key` header anywhere. An error's body is read within the limit
 * on size, and is given back in the one shape that the SDK understands.
 */
export async function serverFetch(
  address: string | URL | Request,
  init?: RequestInit,
  send: (url: string, init: RequestInit) => Promise<Answer> = outgoingFetch,
): Promise<Response> {
  let url = String(address);
  for (let redirects = 0; ; redirects++) {
    const response = await send(url, { ...init, redirect: 'manual' });
    if (response.ok) return response as Response;
    const { status, headers } = response;
    const text = await readText(response).catch(messageOf);
    if (status >= 400) {
      const error = errorIn(parseJson(text) ?? text);
      return Response.json({ error }, { status: Math.min(status, 599), headers });
    }
    const location = headers.get('location');
    const next = location && URL.canParse(location, url) ? new URL(location, url) : undefined;
    // The other kinds of redirect turn a POST into a GET.
    const keepsRequest = status === 307 || status === 308 || init?.body === undefined;
    if (!keepsRequest || next?.origin !== new URL(url).origin || redirects === MAX_REDIRECTS) {
      const target = next ? `${next.origin}${next.pathname}` : 'no address';
      const error = { message: `a redirect to ${target}` };
      return Response.json({ error }, { status: 307, headers });
    }
    url = next.href;
  }
}

/** For a client that only posts JSON, and reads each reply itself. */
export const postingFetch: typeof fetch = (address, init) =>
  serverFetch(address, init, outgoingPost);
