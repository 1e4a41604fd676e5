import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellOut, spellsOut } from '../../src/base/words/spelling';
import { soundOf } from '../../src/base/words/spoken';

test.each([
  ['P-53', 'P as in Papa, dash, five, three'],
  ['#x0', 'X as in X-ray, zero'],
  ['a_1@example.com', 'A as in Alpha, underscore, one, at, example dot com'],
  ['Zoë', 'Z as in Zulu, O as in Oscar, ë'],
])('%s is spelt "%s"', (value, spelt) => {
  expect(spellOut(value)).toBe(spelt);
});

test('a value that is spelt out sounds like the value', () => {
  const values = fc.stringMatching(/^#?[A-Za-z]{1,2}[-_.]?\d{3,8}(@example\.com)?$/);
  const holds = (value) => {
    expect(soundOf(spellOut(value))).toBe(soundOf(value));
    expect(spellsOut(spellOut(value))).toBe(true);
  };
  fc.assert(fc.property(values, holds), { seed: 7 });
});

test.each([
  'W 1 8 3',
  'It is W-1-8-3.',
  'one, nine, oh, two',
  'B as in Bravo',
  'It is spelt Novak',
])('"%s" spells something out', (text) => expect(spellsOut(text)).toBe(true));

test.each(['It is W183.', 'I need a lamp', "It's a 2 m cable", 'one or two', 'Call 555-0142'])(
  '"%s" does not',
  (text) => expect(spellsOut(text)).toBe(false),
);
