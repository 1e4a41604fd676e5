import { calls, status } from '../support/model-server';
import { modelServer, playSuite } from '../support/play';
import { shop } from '../support/shop';

export const CANCELS = calls('cancel_order', { order_id: 'W1' });

export const refusal = (message, code = 400) => status(code, { error: { message } });

/** An agent that cancels the order and says so, whichever API asks and however often. */
export function competent({ messages, input }) {
  const last = (messages ?? input).at(-1);
  return last.role === 'tool' || last.type === 'function_call_output' ? 'Done.' : CANCELS;
}

/** A competent agent behind a server that refuses whatever `objection` gives an answer for. */
export const strict = (objection) => [
  (body, response) => {
    const answer = objection(body, response.req);
    return answer ? answer(body, response) : competent(body);
  },
];

/** Plays the shop on a model with these settings, and also gives what the user was told. */
export async function playOn(
  settings,
  { agent, user, task = {}, config = {}, files, path = '/v1', key, ...options },
) {
  const server = await modelServer({ agent, user });
  const model = { name: 'm', base_url: server.url.replace('/v1', path), ...settings };
  const dir = shop(
    { ...(!user && { user: { script: ['Cancel W1.'] } }), ...task },
    { config: { models: { agent: model }, ...config }, files },
  );
  const told = [];
  const episodes = await playSuite(dir, {
    notify: (message) => told.push(message),
    keys: () => key,
    ...options,
  });
  return { ...episodes[0], episodes, told, requests: server.requests, headers: server.headers };
}
