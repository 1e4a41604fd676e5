import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { checkSuite } from '../../src/workflows/check';
import { createWorld, perform } from '../../src/world/world';

const { signal } = new AbortController();
const loaded = await loadSuite(resolve('templates/telecom'));
const CHANGE = { customer_id: 'C100', line_id: 'L101', plan_id: 'P30' };

/** Makes the agent's calls in order, and gives the result of the last. */
async function lastOf(...calls) {
  let done = { world: createWorld(loaded.suite.domain, new Date('2025-02-25')) };
  for (const [tool, args] of calls)
    done = await perform(done.world, { by: 'agent', tool, args }, signal);
  return done.result;
}

test('the template has no findings', async () => {
  expect(await checkSuite(loaded, signal)).toEqual([]);
});

test.each([
  ['C100', 'L101', 0],
  ['C100', 'L102', 1],
  ['C400', 'L401', 4],
])(
  'change_plan changes the line of %s named %s, and no other',
  async (customer_id, line_id, at) => {
    const { changes } = await lastOf(['change_plan', { ...CHANGE, customer_id, line_id }]);
    expect(changes).toMatchObject([
      { path: ['agent', 'lines', at, 'plan_id'], value: 'P30' },
      { path: ['agent', 'lines', at, 'last_plan_change_date'], value: '2025-02-25' },
    ]);
  },
);

test.each([
  [{ customer_id: 'C9' }, [], 'no customer C9'],
  [{ line_id: 'L201' }, [], 'has no line L201'],
  [{ plan_id: 'Roomy' }, [], 'no plan Roomy'],
  [{ plan_id: 'P20' }, [], 'already on Everyday'],
  [{ plan_id: 'P10' }, [], 'would leave it no data'],
  [{ plan_id: 'P20' }, [['change_plan', CHANGE]], 'already changed plan this month'],
  [{}, [['suspend_line', { customer_id: 'C100', line_id: 'L101', reason: 'Lost' }]], 'Suspended'],
])('change_plan refuses %j after %j', async (args, earlier, error) => {
  const { ok, output } = await lastOf(...earlier, ['change_plan', { ...CHANGE, ...args }]);
  expect([ok, output]).toEqual([false, expect.stringContaining(error)]);
});
