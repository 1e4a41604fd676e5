import { check } from './check';

check('contradiction', {
  valid: [
    'Always greet the customer. Never insult the customer.',
    'If the order is pending, offer a refund. If it has shipped, do not offer a refund.',
    '## For members\nOffer a discount.\n## For guests\nDo not offer a discount.',
    'Confirm before you cancel. Do not ask for confirmation before a search.',
    'Refund up to $50 on shoes. Refund up to $90 on coats.',
    'Be brief. Be concise.',
    '## Members\nAlways offer a discount.\n## Guests\nNever offer a discount.',
    'If it is late, say sorry. Always offer a refund.\n\nIf not, explain. Never offer a refund.',
    'Answer in English. If the customer writes in French, answer in French.',
    'Do not:\n- offer discounts\n\nNever offer discounts.',
  ],
  invalid: [
    { text: 'Always offer a discount.\n«Never offer discounts.»', message: 'line 1', fixed: null },
    'You must mention the fee. Do not mention the fee.',
    'Always ask for confirmation. Never ask for confirmation.',
  ],
});
