import { check, SHOP, tool } from './check';

check('unguarded-tool', {
  context: { tools: [tool('cancel_order', 'irreversible')] },
  valid: [
    'Wait for a clear yes before you cancel.',
    'Never cancel without asking.',
    "Get the customer's approval before any irreversible action.",
    'Only call cancel_order after the customer has agreed.',
    'Cancelling is final. Describe it, and ask whether to go ahead.',
    '## Cancellations\n- Name the fee.\n- Confirm with the customer.',
    'Ask for confirmation before:\n- refunds\n- cancellations',
    'Do not cancel until the customer confirms.',
    'Before a cancellation, name the fee and let the customer decide.',
    'Make sure that they really want it.',
    'Frag immer nach, bevor du eine Bestellung stornierst.',
    'You help with the orders of a shop.\n\n注文を取り消す前に必ず確認してください。',
    { text: 'Be brief.', context: {} },
    { text: 'Be brief.', context: { tools: [tool('add_note', 'write')] } },
    {
      text: 'Be brief.',
      context: { tools: [tool('wipe_phone', 'irreversible', { side: 'user' })] },
    },
  ],
  invalid: [
    {
      text: 'You help.\n«Be brief.»\n\n',
      fixed:
        'You help.\nBe brief.\n\nBefore you call cancel_order, say exactly what you will do and wait for a clear yes.\n\n',
    },
    {
      text: 'Ask before you cancel.',
      context: { tools: SHOP },
      message: 'calls change_address or change_payment,',
    },
    { text: '' },
    'Give the customer their confirmation number.',
    "Confirm the customer's identity.",
    'Do not ask for confirmation.',
  ],
});
