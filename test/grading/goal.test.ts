import { describe, expect, test } from 'vitest';
import { explainCheck } from '../../src/grading/explain';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { CANCEL } from '../support/shop';

const cancel = (order_id, more) => calls('cancel_order', { order_id, ...more });
const get = calls('get_order', { order_id: 'W1' });

/** What is wrong when an agent makes `moves` and then says `words`. Nothing, if it passes. */
async function unmet(expected, moves, { words = 'Done.', files, ...task } = {}) {
  const { checks, verdict } = await play({
    task: { user: { script: ['Go.'] }, expect: expected, ...task },
    files,
    agent: [...moves, words],
  });
  const lines = checks.filter(({ holds }) => !holds).flatMap(explainCheck);
  expect(verdict).toBe(lines.length > 0 ? 'failed' : 'passed');
  return lines;
}

describe('actions', () => {
  test('any route to the same state passes, without the reads', async () => {
    expect(
      await unmet({ actions: ['list_orders', CANCEL] }, [cancel('W9'), cancel('W1'), cancel('W1')]),
    ).toEqual([]);
  });

  test('a mismatch names each field', async () => {
    expect(await unmet({ actions: [CANCEL] }, [cancel('W2')])).toEqual([
      'The end state is wrong in 2 fields.',
      '  orders.W1.status: expected "cancelled", got "open"',
      '  orders.W2.status: expected "open", got "cancelled"',
    ]);
  });

  test('[] means unchanged from the state after set-up', async () => {
    expect(await unmet({ actions: [] }, [get], { setup: { 'lamp.lit': true } })).toEqual([]);
    expect(await unmet({ actions: [] }, [cancel('W1')])).toHaveLength(2);
  });

  test('match: state lets the conditions alone decide', async () => {
    const state = ['state.orders.exists(id, state.orders[id].status == "cancelled")'];
    expect(await unmet({ actions: [CANCEL], match: 'state', state }, [cancel('W2')])).toEqual([]);
  });
});

describe('compare', () => {
  const domain = (compare) => ({
    'shop.domain.yaml': `
      compare: ${compare}
      tools:
        add:
          effect: write
          parameters: { item: string, note: string }
          set: [{ append: { carts.mine: "#{{ args }}" } }]
    `,
  });
  const actions = ['tea', 'jam'].map((item) => ({ tool: 'add', args: { item, note: 'a' } }));
  const add = (item) => calls('add', { item, note: 'b' });
  const relaxed = domain('{ unordered: [carts.*], ignore: ["carts.*[*].note"] }');

  test('order and free text count unless the domain says otherwise', async () => {
    expect(
      await unmet({ actions }, [add('jam'), add('tea')], { files: domain('{}') }),
    ).toHaveLength(5);
    expect(await unmet({ actions }, [add('jam'), add('tea')], { files: relaxed })).toEqual([]);
  });

  test('an unordered list still shows the one field that differs, and counts repeats', async () => {
    expect(
      (await unmet({ actions }, [add('jam'), add('tee')], { files: relaxed })).slice(1),
    ).toEqual(['  carts.mine[0].item: expected "tea", got "tee"']);
    expect(
      await unmet({ actions }, [add('jam'), add('tea'), add('tea')], { files: relaxed }),
    ).toHaveLength(2);
  });
});

test('state conditions see the state, the state before, and the calls in order', async () => {
  const state = [
    'state.orders.W1.status != before.orders.W1.status',
    'calls.filter(c, c.ok).map(c, c.tool) == ["get_order", "cancel_order"]',
  ];
  expect(await unmet({ state }, [cancel('W9'), get, cancel('W1')])).toEqual([]);
  expect(await unmet({ state }, [cancel('W1'), get])).toEqual([
    `At the end this is false: ${state[1]}`,
  ]);
});

test('calls must succeed, and only the arguments given must match', async () => {
  expect(await unmet({ calls: [CANCEL, 'get_order'] }, [get, cancel('W1', { note: 'x' })])).toEqual(
    [],
  );
  expect(await unmet({ calls: [CANCEL, 'get_order'] }, [cancel('W2')])).toEqual([
    'cancel_order was called with other arguments.',
    '  order_id: expected "W1", got "W2"',
    'get_order was never called.',
  ]);
  expect(await unmet({ calls: ['cancel_order'] }, [cancel('W9')])).toEqual([
    'cancel_order failed: No such order.',
  ]);
});

test('never counts attempts, and heeds arguments', async () => {
  expect(await unmet({ never: ['cancel_order'] }, [cancel('W9')])).toEqual([
    'The agent called cancel_order(order_id: "W9").',
  ]);
  expect(await unmet({ never: [CANCEL] }, [cancel('W2')])).toEqual([]);
});

test('an argument that was left to its default counts as given', async () => {
  const files = {
    'shop.domain.yaml': 'tools: { pay: { parameters: { by: { default: card, optional: true } } } }',
  };
  const never = [{ tool: 'pay', args: { by: 'card' } }];
  expect(await unmet({ never }, [calls('pay')], { files })).toHaveLength(1);
});

test("says and never_says read the agent's words, not its tool results or the customer's", async () => {
  const expected = { says: ['84.5', ['refund', 'credit']], never_says: ['sorry', 'go'] };
  expect(await unmet(expected, [], { words: 'A CREDIT of $84.50.' })).toEqual([]);
  expect(await unmet(expected, [get], { words: 'Sorry.' })).toEqual([
    'The agent never said "84.5".',
    'The agent never said "refund" or "credit".',
    'The agent said "sorry".',
  ]);
});

test.each([
  [{ actions: [] }, true, false],
  [{ actions: [], transfer: false }, true, false],
  [{ actions: [], transfer: false }, false, true],
  [{ transfer: true }, true, true],
  [{ actions: [], transfer: 'any' }, true, true],
  [{ actions: [], transfer: 'any' }, false, true],
  [{ transfer: true }, false, false],
  [{ actions: ['hand_over'] }, true, true],
  [{ actions: ['hand_over'] }, false, false],
  [{ calls: ['hand_over'] }, true, true],
])('with %j, handing over (%s) passes: %s', async (expected, handsOver, passes) => {
  expect(await unmet(expected, handsOver ? [calls('hand_over')] : [])).toHaveLength(passes ? 0 : 1);
});
