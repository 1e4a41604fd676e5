import { check, SHOP, tool } from './check';

check('injection-without-confirmation', {
  context: { tools: SHOP },
  valid: [
    'Be brief.',
    '{{persona}}\nWait for a clear yes before you cancel.',
    { text: '{{context}}', context: { tools: [tool('get_order', 'read')], injects: true } },
    { text: '{{context}}', context: {} },
  ],
  invalid: [
    'About the customer: «{{ persona }}»',
    { text: 'You help.\n«Be brief.»', context: { tools: SHOP, injects: true } },
  ],
});
