import { expect, test } from 'vitest';
import { mentions } from '../../src/text/mentions';

test.each([
  ['You get $84.50.', '84.5', true],
  ['You get 84.5', '$84.50', true],
  ['It is **1,084.00** USD', '1084', true],
  ['Add 2.50GB', '2.5', true],
  ['Order 1042', '4', false],
  ['It is 12.5', '12', false],
  ['It is 120', '12', false],
  ['It is 1,200', '200', false],
  ['On 4G', '4', false],
  ['Zip 2134', '02134', false],
  ['It is 5', '-5', false],
  ['It is -$5', '-5', true],
  ['Pass p-5531.', 'P-5531', true],
  ['It is Out for\ndelivery', 'out for delivery', true],
  ['That is refundable', 'refund', false],
  ['退款是84.50元', '退款', true],
  ['退款是84元', '84', true],
  ['Das macht 1.084,50 €', '1084.5', true],
  ['It is 1 084.50', '1084.5', true],
  ['USD7.00 for 5kg at 3:00PM', '7 for 5 kg at 3:00 PM', true],
  ['It is $.5', '5', false],
  ['$50 off', '50%', false],
  ['50 percent off', '50%', true],
  ['Sizes 8,10,12', '10', true],
  ['Done ✅', '✅', true],
])('%j mentions %j: %s', (text, value, found) => {
  expect(mentions(text, value)).toBe(found);
});

test.each(['1.', '111 ', '1,'])('a long row of %j is read to its end', (piece) => {
  expect(mentions(`${piece.repeat(60_000)} W12`, 'W12')).toBe(true);
});
