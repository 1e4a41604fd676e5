import { expect, test } from 'vitest';
import { eventsOf } from '../../src/events/run';
import { prepareScenario } from '../../src/runner/scenario';
import { loadSuite } from '../../src/suite/load';
import { perform, worldAfter } from '../../src/world/world';
import { check } from '../support/check';
import { calls } from '../support/model-server';
import { play, playSuite } from '../support/play';
import { CANCEL, shop } from '../support/shop';

const W2 = { order_id: 'W2' };
const user = { script: ['Go.'] };
const get = (order_id) => calls('get_order', { order_id });
const cancel = (order_id) => calls('cancel_order', { order_id });
const FLAKY = [
  { args: W2, error: 'Busy.' },
  { args: W2, returns: 'Found.' },
];

async function resultsOf(get_order, ids) {
  const { events } = await play({
    task: { user, mocks: { get_order } },
    agent: [...ids.map(get), 'Bye.'],
  });
  return eventsOf(events, 'result');
}

test('each selector has a sequence of its own, and other calls get the mocks without one', async () => {
  const mocks = [
    { returns: 'First.' },
    ...FLAKY,
    { where: 'args.order_id.startsWith("X")', returns: 'Foreign.' },
    { returns: 'Second.' },
  ];
  const results = await resultsOf(mocks, ['W1', 'W2', 'X1', 'W3', 'W2', 'W2']);
  expect(results.map(({ output }) => output).join(' ')).toBe(
    'First. Busy. Foreign. Second. Found. Found.',
  );
});

test("a call that no mock selects goes to the tool, whose error is not the task's staging", async () => {
  expect(
    (await resultsOf(FLAKY, ['W1', 'W9', 'W2'])).map(({ output, staged }) => [output, staged]),
  ).toEqual([
    [{ status: 'open', total: 84.5, zip: '02134' }, undefined],
    ['No such order.', undefined],
    ['Busy.', true],
  ]);
});

test('a write is compared by its calls where it is mocked, and by the state where it is not', async () => {
  const task = {
    user,
    mocks: { cancel_order: FLAKY },
    expect: { actions: [CANCEL, { tool: 'cancel_order', args: W2 }] },
  };
  const reasonAfter = async (...ids) =>
    (await play({ task, agent: [...ids.map(cancel), 'Bye.'] })).reason;
  expect(await reasonAfter('W1', 'W1', 'W2', 'W2')).toBeUndefined();
  expect(await reasonAfter('W1', 'W2')).toBe('No call of cancel_order(order_id: "W2") succeeded.');
  expect(await reasonAfter('W2', 'W2')).toBe('The end state is wrong in 1 field.');
  expect(await playSuite(shop(task))).toMatchObject([{ verdict: 'passed' }]);
});

test('a world that is rebuilt from a record goes on in the right sequence', async () => {
  const { signal } = new AbortController();
  const { suite, tasks } = await loadSuite(shop({ mocks: { get_order: FLAKY } }), {
    trusted: true,
  });
  const { start } = await prepareScenario(suite, tasks[0].task, new Date(), signal);
  const ask = async (world, args) =>
    (await perform(world, { by: 'agent', tool: 'get_order', args }, signal)).result;
  const nextAfter = async (args) =>
    (await ask(worldAfter(start, await ask(start, args)), W2)).output;
  expect([await nextAfter(CANCEL.args), await nextAfter(W2)]).toEqual(['Busy.', 'Found.']);
});

test('a selector that throws leaves the episode ungraded', async () => {
  const { verdict, reason } = await play({
    task: { user, mocks: { get_order: [{ where: 'args.order_id > 1', returns: 'No.' }] } },
    agent: [get('W1'), 'Bye.'],
  });
  expect([verdict, reason]).toEqual([
    'ungraded',
    expect.stringContaining('"args.order_id > 1" failed'),
  ]);
});

test('a selector that no call could meet is an error', () =>
  check({
    'a.task.yaml': `
      user: { goal: Look. }
      mocks:
        get_order:
          - { args: { order: W2 }, returns: x }
                      ^^^^^ error: Unknown argument "order"
          - { where: args.id == "W2", returns: x }
                     ^^^^^^^^^^^^^^^ error: Unknown argument "id"
      expect: { calls: [get_order] }
    `,
  }));
