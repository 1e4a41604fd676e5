import { stringify } from 'yaml';
import { workspace } from './workspace';

export const SHOP = {
  'rehearse.yaml': `
    version: 1
    prompt: prompt.md
    domain: shop.domain.yaml
  `,
  'prompt.md': 'You are the shop agent.',
  'shop.domain.yaml': `
    state:
      orders:
        W1: { status: open, total: 84.5, zip: "02134" }
        W2: { status: open, total: 4, zip: "10001" }
      lamp: { lit: false }
    tools:
      get_order:
        effect: read
        parameters: { order_id: string }
        require:
          - { that: args.order_id in state.orders, else: No such order. }
        returns: #{{ state.orders[args.order_id] }}
      cancel_order:
        effect: write
        parameters: { order_id: string, note: { type: string, optional: true } }
        require:
          - { that: args.order_id in state.orders, else: No such order. }
        set:
          orders[args.order_id].status: cancelled
      list_orders:
        returns: #{{ state.orders.map(id, id) }}
      hand_over:
        effect: transfer
    user_tools:
      press_switch:
        effect: write
        set: { lamp.lit: true }
        returns: The lamp glows amber.
  `,
};

export const CANCEL = { tool: 'cancel_order', args: { order_id: 'W1' } };

/** The shop with one task, which by default is a customer who wants order W1 cancelled. */
export function shop(task = {}, { config = {}, files = {} } = {}) {
  return workspace({
    ...SHOP,
    'rehearse.yaml': stringify({ prompt: 'prompt.md', domain: 'shop.domain.yaml', ...config }),
    'a.task.yaml': stringify({
      id: 'a',
      user: { goal: 'You want to cancel your order.', knows: { order_id: 'W1' } },
      expect: { actions: [CANCEL] },
      ...task,
    }),
    ...files,
  });
}
