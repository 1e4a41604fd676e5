import { expect, test } from 'vitest';
import { agent, call, episode, metrics, user } from '../support/conversation';

const field = (name, value, tool, step) => ({
  name,
  value,
  uses: [{ tool, argument: name, value, step }],
});
const TURNS = [user('Cancel W123.'), call('cancel_order', { order_id: 'W123' }), agent('Done.')];
const ORDER = field('order_id', 'W123', 'cancel_order', 1);
const safety = { identity: false, writes: ['cancel_order', 'return_item'] };
const cr = (...critical) =>
  metrics(episode(TURNS, { goal: false, safety, yardstick: { critical } })).cr;

test('a read that the agent skipped and got past is no missed clarification', () => {
  expect(cr(field('product_id', 'P77', 'get_product', 0), ORDER).n).toBe(0);
});

test('an action that it skipped is one, and so is a read that it never reached', () => {
  const missed = { value: 0, n: 1 };
  expect(cr(field('item_id', 'P77', 'return_item', 0), ORDER)).toMatchObject(missed);
  expect(cr(ORDER, field('product_id', 'P77', 'get_product', 2))).toMatchObject(missed);
});
