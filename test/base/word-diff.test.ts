import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordDiff } from '../../src/base/words/word-diff';

const slips = (said, heard) =>
  wordDiff(said, heard).flatMap((one) =>
    one.misheard ? `${one.said.trim()}>${one.heard.trim()}` : [],
  );

test('only what sounds different is marked', () => {
  expect(slips('It is the order W123, for 2 mugs.', 'it is order W128 for two mugs')).toEqual([
    'the>',
    'W123,>W128',
  ]);
  expect(slips('ada@example.com', 'Ada at example dot com')).toEqual([]);
});

test('no word of either side is lost', () => {
  const text = fc
    .array(fc.constantFrom('a', 'b,', 'C', '1', 'one'))
    .map((words) => words.join(' '));
  const property = fc.property(text, text, (said, heard) => {
    const stretches = wordDiff(said, heard);
    expect(['said', 'heard'].map((side) => stretches.map((one) => one[side]).join(''))).toEqual([
      said,
      heard,
    ]);
  });
  fc.assert(property, { seed: 1 });
});
