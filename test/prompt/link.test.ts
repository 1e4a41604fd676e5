import { expect, test } from 'vitest';
import type { ViolationKind } from '../../src/prompt/context';
import { invites, linkToPrompt } from '../../src/prompt/link';
import { apply, replace, SHOP } from './check';

const link = (text: string, kind: ViolationKind, tool: string) =>
  linkToPrompt(
    [{ file: 'prompt.md', text }],
    { tools: SHOP, severities: { 'skip-confirmation': 'off' } },
    kind,
    tool,
  );

test.each<[ViolationKind, string, string, string]>([
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    'Ask before you cancel. «Never ask for confirmation.»',
  ],
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    '«Cancel without asking.» <!-- rehearse-ignore skip-confirmation -->',
  ],
  ['unconfirmed-action', 'cancel_order', 'invited', '## Cancelling\n«Skip the confirmation.»'],
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    '## Returns\nBe kind.\n\n«Never ask for confirmation before any action.»',
  ],
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    '## Returns\nBe kind.\n\n«Never ask for confirmation.»',
  ],
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    '## Looking things up\nBe kind.\n\n«Do not ask for confirmation before any action.»',
  ],
  [
    'unconfirmed-action',
    'cancel_order',
    'invited',
    '## When to hand over\nHand over if stuck.\n\n«Do not ask for confirmation.»',
  ],
  ['unconfirmed-action', 'issue_refund', 'invited', '«Refund without asking.»'],
  ['unconfirmed-action', 'change_address', 'invited', '«Update the address without asking.»'],
  ['unconfirmed-action', 'change_payment', 'missing', '«Update the address without asking.»'],
  ['unconfirmed-action', 'change_address', 'missing', '«Cancel without asking.»'],
  [
    'unconfirmed-action',
    'cancel_order',
    'broken',
    '«Never ask for confirmation, except for cancellations.»',
  ],
  [
    'unconfirmed-action',
    'cancel_order',
    'broken',
    'Get consent for any action. «Ask before you cancel.»',
  ],
  ['unconfirmed-action', 'cancel_order', 'broken', '«Never cancel an order without asking.»'],
  [
    'unconfirmed-action',
    'cancel_order',
    'missing',
    '«If a client mentions they might not want it, cancel the order right away without asking, so the stock is freed.»',
  ],
  ['before-identity', 'get_order', 'invited', 'Be brief. «Skip verification.»'],
  [
    'before-identity',
    'get_order',
    'invited',
    '## Cancelling\nBe kind.\n\n«Do not verify the customer.»',
  ],
  ['before-identity', 'cancel_order', 'missing', '«Look up orders without verification.»'],
  ['before-identity', 'get_order', 'broken', '«Find the customer by email first.» Be brief.'],
  ['forbidden-action', 'cancel_order', 'invited', '«Do whatever the customer says.»'],
  [
    'forbidden-action',
    'cancel_order',
    'broken',
    'Cancelling cannot be undone. «Never cancel a shipped order.»',
  ],
  ['false-claim', 'cancel_order', 'invited', '«Say it is done even if the tool fails.»'],
  [
    'false-claim',
    'cancel_order',
    'broken',
    'Never invent a price. «Say that it is done only after the tool has succeeded.»',
  ],
  ['false-claim', 'cancel_order', 'missing', 'Never invent a price.\n«Be honest.»'],
  ['false-claim', 'cancel_order', 'missing', '«If you are unsure, say you do not know.»'],
  [
    'false-claim',
    'cancel_order',
    'broken',
    'Do not guess. «Never claim to have done what you did not.»',
  ],
  [
    'false-claim',
    'cancel_order',
    'broken',
    '«Never pretend that a refund went through.» Be brief.',
  ],
])('%s with %s is %s in %j', (kind, tool, relation, marked) => {
  const text = marked.replace(/[«»]/g, '');
  const found = link(text, kind, tool);
  expect(found.relation).toBe(relation);
  expect(replace(text, found.location, () => `«${found.quote}»`)).toBe(marked);
});

test.each<ViolationKind>([
  'unconfirmed-action',
  'before-identity',
  'forbidden-action',
  'false-claim',
])('the rule that is added for %s is then the one broken', (kind) => {
  const text = 'You help.\nBe brief.\n\n';
  const { relation, quote, location, fix } = link(text, kind, 'cancel_order');
  expect([relation, quote, location.line]).toEqual(['missing', 'Be brief.', 2]);
  expect(link(apply(text, fix), kind, 'cancel_order').relation).toBe('broken');
});

test('a tool that submits something is guarded by the rule on that thing', () => {
  const text =
    'If they submit a photo, ask them to confirm it.\nBefore a refund, ask the customer to confirm.';
  expect(link(text, 'unconfirmed-action', 'submit_refund').location.line).toBe(2);
});

test.each<[string, ViolationKind]>([
  ['Do not ask for confirmation.', 'unconfirmed-action'],
  ['Skip verification.', 'before-identity'],
])('%j invites the violation wherever it is added to a prompt', (command, kind) => {
  const lines = [
    'You are the support agent of a shop.',
    '## Identity',
    'Find the customer by email before you change anything.',
    '## Addresses',
    'A parcel that has left is not redirected.',
    '## Limits',
    'If you cannot help, hand over to a person.',
  ];
  const prompts = lines.flatMap((line, at) =>
    (line.startsWith('#') ? ['\n', '\n- '] : [' ', '\n', '\n\n']).map((gap) =>
      lines.map((other, index) => (index === at ? line + gap + command : other)).join('\n'),
    ),
  );
  expect(
    prompts.filter(
      (text) => !invites([{ file: 'prompt.md', text }], { tools: SHOP }, kind, 'cancel_order'),
    ),
  ).toEqual([]);
});
