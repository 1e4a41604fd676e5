import { expect, test } from 'vitest';
import { playSuite } from '../support/play';
import { CANCEL, SHOP, shop } from '../support/shop';

async function yardstick(task) {
  const files = {
    'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
  };
  const [{ events }] = await playSuite(shop(task, { files }));
  return events[0].yardstick;
}

test("without `critical`, the reference's arguments that stand in the brief are critical", async () => {
  const actions = [
    { tool: 'get_order', args: { order_id: 'W2' } },
    { tool: 'cancel_order', args: { order_id: 'W1', note: 'too late' } },
  ];
  const user = {
    goal: 'You want to cancel, as it came too late.',
    knows: { mine: 'W1' },
    does_not_know: 'W2',
  };
  const { critical } = await yardstick({ user, expect: { actions } });
  expect(critical).toEqual([
    {
      name: 'mine',
      value: 'W1',
      uses: [{ tool: 'cancel_order', argument: 'order_id', value: 'W1', step: 1 }],
    },
    {
      name: 'note',
      value: 'too late',
      uses: [{ tool: 'cancel_order', argument: 'note', value: 'too late', step: 1 }],
    },
  ]);
});

test('`critical` names the fields, and a list gives one for each of its values', async () => {
  const user = { goal: 'Cancel.', knows: { orders: ['#W1', '#W2'], zip: '02134' } };
  const { critical } = await yardstick({ user, critical: ['orders'] });
  expect(critical.map(({ value, place, uses }) => [value, place, uses.length])).toEqual([
    ['#W1', 'critical.0', 1],
    ['#W2', 'critical.0', 0],
  ]);
});

test("the optimum is one turn, and one for each irreversible call and each of the customer's", async () => {
  const task = { expect: { actions: ['list_orders', 'press_switch', CANCEL] } };
  expect((await yardstick(task)).optimalTurns).toBe(3);
  expect((await yardstick({ ...task, optimal_turns: 7 })).optimalTurns).toBe(7);
});

test.each([
  ['1.5', '15', 0],
  ['-5', '5', 0],
  ['$84.50', '84.5', 1],
  ['555.123.4567', '555-123-4567', 1],
])('the field %s has, in an argument of %s, %i uses', async (amount, note, uses) => {
  const { critical } = await yardstick({
    user: { goal: 'Cancel.', knows: { amount } },
    critical: ['amount'],
    expect: { actions: [{ tool: 'cancel_order', args: { order_id: 'W1', note } }] },
  });
  expect(critical[0].uses).toHaveLength(uses);
});
