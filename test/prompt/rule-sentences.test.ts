import { expect, test } from 'vitest';
import { ruleSentences } from '../../src/prompt/rule-sentences';

const quotes = (text) => ruleSentences([{ file: 'p.md', text }]).map(({ quote }) => quote);

test.each([
  ['a heading', '## How to refund'],
  ['a role', 'You are the agent of a shop.'],
  ['the label of a list', 'Keep to these:'],
  ['code', '```\nNever say this.\n```'],
  ['sample dialogue', 'User: Can I pay later?\nAgent: You may not.'],
  ['an example in tags', '<example id="1">\nI want my money.\n\nOf course you do.\n</example>'],
  [
    "markup below an example's label",
    '- Example of a bill:\n  <ol>\n  <li>Pay by card</li>\n  </ol>',
  ],
  ['a comment', '<!-- Mend this later. -->'],
  ['a tag with a placeholder', '<user_info>{{ user info }}</user_info>'],
  ["a table's head", '| Tier of member | Free bags |\n|---|---|'],
])('%s is no rule', (_, text) => {
  expect(quotes(`${text}\n\nNever give\na discount.`)).toEqual(['Never give a discount.']);
});

test("a table's row, and a sentence in tags, can be rules", () => {
  expect(quotes('|Tier|Bags|\n|-|-|\n|Gold|two bags|\n\n<rules>\nBe brief.\n</rules>')).toEqual([
    '|Gold|two bags|',
    'Be brief.',
  ]);
});

test('the lead of a list can be a rule', () => {
  const lead = 'Cancel an order only if one of these holds:';
  expect(quotes(`${lead}\n- It is late.`)).toEqual([lead, 'It is late.']);
});
