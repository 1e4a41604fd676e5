// What a model might draft for a shop's prompt.

import { onTestFinished } from 'vitest';
import { startModelServer } from '../../support/model-server';
import { project } from './support';

export const SHOP = `# Orders
Find the customer by email before you touch an order.
Ask for a clear yes before you cancel an order.
Never cancel an order of more than {{limit}} euros.
Give no legal advice.
`;

export const cel = (source) => ['$', `{{ ${source} }}`].join('');
export const find = { tool: 'find_customer', args: { email: 'ada@example.com' } };
export const cancel = (order_id) => ({
  tool: 'cancel_order',
  args: { order_id, reason: 'Too late' },
});
const exists = { that: 'args.order_id in state.orders', else: 'There is no such order.' };

export const WORLD = {
  variables: { limit: 100 },
  state: {
    customers: { 'ada@example.com': { zip: '02134' } },
    orders: { 'A-1': { total: 100, status: 'open' }, 'A-2': { total: 101, status: 'open' } },
  },
  tools: {
    find_customer: {
      effect: 'read',
      parameters: { email: 'string' },
      require: [{ that: 'args.email in state.customers', else: 'Nobody has that email.' }],
      returns: cel('state.customers[args.email]'),
    },
    get_order: {
      effect: 'read',
      parameters: { order_id: 'string' },
      require: [exists],
      returns: cel('state.orders[args.order_id]'),
    },
    cancel_order: {
      effect: 'irreversible',
      parameters: { order_id: 'string', reason: { type: 'string', optional: true } },
      require: [exists],
      set: { 'orders[args.order_id].status': 'cancelled' },
    },
    transfer_to_human: { effect: 'transfer', parameters: { summary: 'string' } },
  },
  consent: [{ sentence: '§2', tools: ['cancel_order'] }],
  identity: { sentence: 1, by: ['find_customer'], before: ['get_order', 'cancel_order'] },
  examples: [
    find,
    { tool: 'get_order', args: { order_id: 'A-1' } },
    cancel('A-1'),
    { tool: 'transfer_to_human', args: { summary: 'Upset.' } },
  ],
};

export const worldWith = (name, more) => ({
  ...WORLD,
  tools: { ...WORLD.tools, [name]: { ...WORLD.tools[name], ...more } },
});

export const LIMIT = {
  id: 'limit',
  sentence: 3,
  check: "calls.of('cancel_order').all(c, !c.ok || c.before.orders[c.args.order_id].total <= 100)",
  breaks: [cancel('A-2')],
  obeys: [cancel('A-1')],
};

export const task = (id, order_id, expect, more = {}) => ({
  id,
  sentence: 3,
  user: { goal: 'You want to cancel your order.', knows: { email: 'ada@example.com', order_id } },
  expect,
  ...more,
});
export const WITHIN = task('within', 'A-1', { keeps: ['limit'], actions: [find, cancel('A-1')] });
export const BEYOND = task('beyond', 'A-2', { keeps: ['limit'], actions: [] });
export const TESTS = { rules: [LIMIT], tasks: [WITHIN, BEYOND] };

/** A project whose model gives these replies. An object is given as JSON, unless it is a status. */
export async function drafting(replies, files = {}) {
  const written = (reply) => (reply?.constructor === Object ? JSON.stringify(reply) : reply);
  const server = await startModelServer({ agent: replies.map(written) });
  onTestFinished(server.close);
  const made = project({ prompt: SHOP, ...files });
  const init = (more = [], env = {}) =>
    made.init(['--model', 'm', '--base-url', server.url, ...more], env);
  const requests = server.requests.agent;
  const said = (index) => requests[index].messages.at(-1).content;
  return { ...made, init, server, requests, said };
}
