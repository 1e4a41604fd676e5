import { check, SHOP } from './check';

check('unknown-tool', {
  context: { tools: SHOP },
  valid: [
    'Call get_order with the order_id.',
    'Use order_id to find it.',
    'Set the mode to 4g_preferred.',
    'The status is in_transit.',
    'Call FedEx about lost parcels.',
    'Use the `cancel_reason` field.',
    '```\ncall send_invoice\n```',
    { text: 'Call send_invoice.', context: {} },
  ],
  invalid: [
    { text: 'Call «cancel_ordr» last.', fixed: 'Call cancel_order last.' },
    { text: 'Use the `«loyalty_points»` tool.', fixed: null, message: 'Choose from' },
    { text: 'Start with «getOrder».', fixed: 'Start with get_order.' },
    'Then «send_invoice»() finishes the job.',
    'Use «issue_refund» for refunds.',
    'Use the `«refund»` tool.',
  ],
});
