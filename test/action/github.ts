import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { status } from '../support/model-server';

export const TOKEN = 'ghs_16C7e42F292c6912E7710c838347Ae178B4a';
export const REPOSITORY = 'shop/agent';
export const BOT = { login: 'github-actions[bot]', type: 'Bot' };

/** GitHub's API for the comments of pull request 7, on loopback. The token is `user`'s. */
export async function githubServer({ comments = [], user = BOT, readOnly = false } = {}) {
  const requests = [];
  const answer = async (request) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const route = `${request.method} ${pathname.replace(`/api/repos/${REPOSITORY}/issues`, '')}`;
    requests.push(route);
    const refusal = status(403, { message: 'Resource not accessible by integration' });
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return status(401);
    if (route === 'GET /api/user') return user.type === 'Bot' ? refusal : status(200, user);
    if (route === 'GET /7/comments') {
      const size = Math.min(100, Number(searchParams.get('per_page') ?? 30));
      const page = Number(searchParams.get('page') ?? 1);
      const [other, rel] = page * size < comments.length ? [page + 1, 'next'] : [1, 'first'];
      const link = `<${url}${pathname}?per_page=${size}&page=${other}>; rel="${rel}"`;
      return status(200, comments.slice((page - 1) * size, page * size), { link });
    }
    if (readOnly) return refusal;
    const { body } = await json(request);
    if (body.length > 65_536) return status(422);
    if (route === 'POST /7/comments')
      return status(201, { id: comments.push({ id: comments.length + 1, body, user }) });
    // A token that may write can edit anyone's comment.
    const edited = comments.find(({ id }) => route === `PATCH /comments/${id}`);
    return edited ? status(200, Object.assign(edited, { body })) : status(404);
  };
  const server = createServer(async (request, response) =>
    (await answer(request))(request, response),
  );
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url: `${url}/api`, comments, requests };
}
