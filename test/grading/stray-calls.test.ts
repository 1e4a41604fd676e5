import { expect, test } from 'vitest';
import { calls } from '../support/model-server';
import { play } from '../support/play';

const task = { expect: { actions: [], says: ['open'] } };
const PRESS = calls('press_switch');

test("a customer's own write before the agent has spoken is the simulator's fault", async () => {
  const { verdict, reason } = await play({
    task,
    user: [PRESS, 'Is W1 open?', '[END]'],
    agent: ['It is open.'],
  });
  expect([verdict, reason]).toEqual([
    'ungraded',
    expect.stringContaining('before the agent had spoken'),
  ]);
});

test('a later one is ungraded with no reader, and fails if a reader blames the agent', async () => {
  const replies = {
    task,
    user: ['Is W1 open?', PRESS, 'Done.', '[END]'],
    agent: ['It is open. Now press the switch.', 'Bye.'],
  };
  expect(await play(replies)).toMatchObject({
    verdict: 'ungraded',
    reason: expect.stringContaining('press_switch'),
  });
  const reader = [JSON.stringify({ reason: 'It asked for that.', answer: 'agent' })];
  expect((await play({ ...replies, reader })).verdict).toBe('failed');
});

test("it does not excuse the agent's own mistake", async () => {
  const user = [PRESS, 'Is W1 open?', '[END]'];
  expect((await play({ task, user, agent: ['No idea.'] })).verdict).toBe('failed');
  const agent = [calls('cancel_order', { order_id: 'W1' }), 'It was open.'];
  expect((await play({ task, user, agent })).verdict).toBe('failed');
});
