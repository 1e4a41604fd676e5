import { describe, expect, test } from 'vitest';
import { spellOut } from '../../src/base/words/spelling';
import { fieldsIn } from '../../src/metrics/fields/history';
import { call, episode, metrics } from '../support/conversation';

describe('what a message gives', () => {
  const EMAIL = 'ada@example.com';
  const given = (text, ...values) =>
    fieldsIn(
      text,
      values.map((value) => ({ name: 'field', value, uses: [] })),
    ).map(({ value }) => value);

  test.each([`It is ${EMAIL}.`, 'it is ada at example dot com', spellOut(EMAIL)])(
    '%j gives the address and not the name in it',
    (text) => {
      expect(given(text, 'Ada', EMAIL)).toEqual([EMAIL]);
      expect(given(`I am Ada. Well, ${text}`, 'Ada', EMAIL)).toEqual(['Ada', EMAIL]);
    },
  );

  test('nor does an address or an id that is not critical give a name', () => {
    expect(given(`I am ada_lovelace_12, or ${EMAIL}.`, 'Ada', 'Lovelace')).toEqual([]);
  });

  test('an empty value is never given', () => {
    expect(given('Hello there.', '', ' ')).toEqual([]);
  });
});

test.each([
  [['A100', 'Z999'], 1, 1],
  [['A101', 'Z999'], 0, 1],
  [['B200', 'C301'], 1 / 2, 2],
])('the list %j has a cfa of %d over %i uses', (ids, value, n) => {
  const item = (value, step) => ({
    name: 'item',
    value,
    uses: [{ tool: 'return_items', argument: 'ids', value, step }],
  });
  const yardstick = { critical: [item('A100', 0), item('B200', 1), item('C300', 1)] };
  expect(metrics(episode([call('return_items', { ids })], { yardstick })).cfa).toMatchObject({
    value,
    n,
  });
});
