import { fingerprint } from '../src/base/data/fingerprint';
import { outgoingFetch } from '../src/base/fetch';
import { variable } from './runner';

interface Comment {
  id: number;
  body?: string;
  user: { login: string; type: string } | null;
}

const TIMEOUT_MS = 30_000;

/** Puts `text` in the one comment that this workflow keeps on the pull request for `id`. */
export async function updateComment(pull: number, id: string, text: string): Promise<void> {
  const issues = `repos/${variable('GITHUB_REPOSITORY')}/issues`;
  const comments = `${issues}/${pull}/comments`;
  const marker = `<!-- ${id}-${fingerprint(variable('GITHUB_WORKFLOW'))} -->\n`;
  const own = await findOwn(comments, marker);
  const body = { body: marker + text };
  await (own
    ? demand('PATCH', `${issues}/comments/${own.id}`, body)
    : demand('POST', comments, body));
}

/** Anyone can write the marker, so the author counts too. */
async function findOwn(comments: string, marker: string): Promise<Comment | undefined> {
  // Only a person's token may ask whose it is. A workflow's or an app's writes as a bot.
  const me = await request('GET', 'user');
  const login: string | undefined = me.ok ? (await me.json()).login : undefined;
  const isOwn = ({ body, user }: Comment) =>
    body?.startsWith(marker) && (login ? user?.login === login : user?.type === 'Bot');
  // Pages go by number, so that the token follows no address that an answer gives.
  for (let page = 1; ; page++) {
    const response = await demand('GET', `${comments}?per_page=100&page=${page}`);
    const own = ((await response.json()) as Comment[]).find(isOwn);
    if (own || !response.headers.get('link')?.includes('rel="next"')) return own;
  }
}

async function demand(method: string, path: string, body?: object): Promise<Response> {
  const response = await request(method, path, body);
  if (response.ok) return response;
  const advice = [403, 404].includes(response.status)
    ? ' The token needs "pull-requests: write".'
    : '';
  throw new Error(`GitHub answered ${response.status} to ${method} ${path}.${advice}`);
}

function request(method: string, path: string, body?: object): Promise<Response> {
  return outgoingFetch(`${variable('GITHUB_API_URL')}/${path}`, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${variable('REHEARSE_TOKEN')}`,
      'content-type': 'application/json',
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
}
