import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { rehearse } from './cli';
import { SCRIPTED } from './loop';
import { shop } from './shop';

export const cancel = (db) => {
  db.orders.W1.status = 'cancelled';
};

export async function listening(handler) {
  const server = createServer(handler);
  await new Promise((done) => server.listen(0, '127.0.0.1', () => done(undefined)));
  onTestFinished(() => server.close().closeAllConnections());
  return { server, base: `http://127.0.0.1:${server.address().port}` };
}

/** A shop whose agent `acts` on its own data when the customer says yes. `seed` makes that from the state that is sent. */
export async function backEnd({ acts = cancel, seed = (_db) => {}, reply = {}, routes = {} } = {}) {
  const requests = [];
  let db = {};
  const usual = {
    '/reset': ({ state }) => {
      db = structuredClone(state);
      seed(db);
      return {};
    },
    '/state': () => db,
    '/chat': ({ messages }) => {
      if (!messages.at(-1).content.startsWith('Yes')) return 'Shall I cancel order W1?';
      acts(db);
      return { content: 'Done.', ...reply };
    },
  };
  const { base } = await listening(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, key: request.headers.authorization, ...body });
    const answer = { ...usual, ...routes }[request.url](body, response);
    if (answer !== undefined) response.end(JSON.stringify(answer));
  });
  const agent = { url: `${base}/chat`, reset: `${base}/reset`, state: `${base}/state` };
  return { requests, agent, urls: () => requests.map(({ url }) => url).join(' ') };
}

export const suiteOf = (agent, task = {}, { config = {}, files = {} } = {}) =>
  shop({ ...SCRIPTED, ...task }, { config: { agent, ...config }, files });
export const episodesOf = async (dir, ...flags) =>
  (await rehearse(['run', dir, '--json', ...flags])).json.episodes;

export function storedIn(dir) {
  const runs = join(dir, '.rehearse/runs');
  return readFileSync(
    join(
      runs,
      readdirSync(runs).find((name) => name.endsWith('.jsonl')),
    ),
    'utf8',
  );
}
