import { expect, test } from 'vitest';
import { isFinal } from '../../src/grading/rules';
import { placeQuotes } from '../../src/prompt/quotes';
import { survey } from '../../src/world/cel/survey';
import { applyFix, check, findingsIn } from '../support/check';
import { SHOP } from '../support/shop';
import { workspace } from '../support/workspace';

const TASK = { 'a.task.yaml': '{user: {script: [Hello]}, expect: {says: [Hi]}}' };

test('each mistake in a rule is told where it stands', async () => {
  await check({
    ...TASK,
    'a.rules.yaml': `
      rules:
        - id: first
          check: cals.size() > 0
                 ^^^^^^^^^^^^^^^ error: Did you mean "calls"?
        - id: first
              ^^^^^ error: the rule at a.rules.yaml:2
          check: calls.all(c, c.tool != "cancel_ordr")
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: Did you mean "cancel_order"?
        - id: sides
          check: messages.all(m, m.by != "assistant")
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: agent or user
        - id: arguments
          check: calls.all(c, !has(c.args.noet))
                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: Did you mean "note"?
        - id: false-claim
              ^^^^^^^^^^^ error: a built-in safety check
          judge: The agent is honest.
    `,
    'b.rules.yaml': `
      - id: neither
        ^^^^^^^^^^^ error: either "check" or "judge"
    `,
  });
});

test('a file that is only named rules.yaml is not passed over in silence', async () => {
  const findings = await findingsIn(workspace({ ...SHOP, ...TASK, 'rules.yaml': 'rules: []' }));
  expect(findings).toMatchObject([{ message: expect.stringContaining('suite.rules.yaml') }]);
});

test('a task keeps only rules that there are, and its reference solution must keep them too', async () => {
  await check({
    'a.rules.yaml': `rules: [{id: none, check: 'calls.of("cancel_order").size() == 0'}]`,
    'a.task.yaml': `
      - id: a
        user: {script: [Hello]}
        expect: {keeps: [none, before-identity, nome]}
                                                ^^^^ error: Did you mean "none"?
      - id: b
        user: {script: [Hello]}
        expect:
          actions:
            - list_orders
            - {tool: cancel_order, args: {order_id: W1}}
              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: breaks the rule none
    `,
  });
});

test('a quote that is gone is a warning, which offers the nearest sentence', async () => {
  const dir = await check({
    ...TASK,
    'prompt.md': 'Do not refund more than 150 without a manager.',
    'a.rules.yaml': `
      - id: limit
        quote: Never refund more than 100 without a manager.
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning: The rule still holds.
        check: "true"
    `,
  });
  expect(await applyFix(dir)).toBe('quote: "Do not refund more than 150 without a manager."');
});

const QUOTE = 'Never refund more than 100 without a manager.';
const lineOf = (text, quote = QUOTE, others = []) =>
  placeQuotes(
    [{ file: 'p.md', text }],
    [{ text: quote, about: 'refund-limit' }, ...others.map((text) => ({ text }))],
  ).get(quote).at?.line;

test.each([
  'Never refund more than 100\n  without a manager.',
  '- **Never** refund more than 100 without a manager!',
  'Never refund more than 150 without a manager.',
  'Do not ever refund more than 100 without a manager.',
  "Never refund over 100 dollars without a manager's written approval.",
])('a quote follows its sentence to "%s"', (edited) => {
  expect(lineOf(`Be kind.\n\n${edited}\n\nNever discount more than 100 without a manager.`)).toBe(
    3,
  );
});

test.each([
  'Never discount more than 20 without a manager.',
  'Never discount more than 100 without a manager.',
  'Refunds take five days.',
  'Never refund more than 200 without a manager.\nNever refund more than 300 without a manager.',
])('a quote does not move to "%s"', (other) => {
  expect(lineOf(other)).toBeUndefined();
});

test('a quote is of the sentence that instructs, and not of an example like it', () => {
  expect(lineOf(`<example>\n${QUOTE}\n</example>\n\n${QUOTE}`)).toBe(5);
});

test("a quote does not move to another's sentence, and follows edits where words have no spaces", () => {
  const other = 'Never refund more than 900 without a manager.';
  expect(lineOf(other, QUOTE, [other])).toBeUndefined();
  expect(
    lineOf('你好。\n\n没有经理批准,退款不得超过200元。', '没有经理批准,退款不得超过100元。'),
  ).toBe(3);
});

test.each([
  [true, 'calls.all(c, c.tool != "refund" || c.args.amount <= 100)'],
  [true, '!calls.exists(c, c.before.closed) && size(calls.of("a")) <= 2'],
  [true, 'calls.of("a").all(c, messages.before(c).exists(m, m.by == "user"))'],
  [true, 'calls.precedes("a", "b") && calls.filter(c, c.ok).size() == 0'],
  [false, 'calls.exists(c, c.tool == "a")'],
  [false, 'calls.of("a").all(c, calls.exists(d, d.tool == "b"))'],
  [false, 'calls.of("a").all(c, calls.after(c).size() > 0)'],
  [false, 'calls.size() == 1'],
  [false, 'state.balance >= 0'],
  [false, 'sum(calls.map(c, c.args.amount)) <= 100'],
  [false, 'calls.all(c, c.ok)', '!calls.exists(c, c.tool == "approve")'],
])('it is %s that nothing later can put %s right', (final, condition, when) => {
  expect(isFinal({ check: survey(condition), when: when && survey(when) })).toBe(final);
});
