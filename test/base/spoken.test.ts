import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  findSound,
  holdsSound,
  nearestSound,
  soundOf,
  spokenWords,
  wordErrors,
} from '../../src/base/words/spoken';

test.each([
  ['#W-204', 'w two oh four'],
  ['anna.novak@example.com', 'Anna dot Novak at example dot com'],
  ['B5', 'Bee as in Bravo, five'],
  ['P5', 'B as in Papa, five'],
  ['B5', 'B for Bravo, five'],
  ['WN', 'W. as in whiskey, and as in November'],
  ['ore4au', 'O as in Oscar, or as in Romivo, he as an Echo, four, as in Alpha, U as in Uniform'],
  ['5500', 'double five double oh'],
  ['205', 'two hundred and five'],
  ['1,984', 'one thousand nine hundred eighty-four'],
  ['1984', 'nineteen eighty four'],
  ['55', 'five five'],
  ['007', 'oh oh seven'],
  ['20 0', 'twenty zero'],
  ['100 200', 'one hundred, two hundred'],
  ['$20', 'twenty dollars'],
  ['15%', 'fifteen percent'],
  ["Don't", 'dont'],
  ['ＡＢ１', 'ab1'],
])('%s sounds like "%s"', (written, said) => {
  expect(soundOf(said)).toBe(soundOf(written));
});

test.each([
  ['Oh, I see.', 'oh i see'],
  ['The same as in March.', 'the same as in march'],
  [
    'I need a box for Monday and a bag for Tuesday.',
    'i need a box for monday and a bag for tuesday',
  ],
  ['Plan B for now.', 'plan b for now'],
  ['I work as an echo tester.', 'i work as an echo tester'],
  ['Größe 42', 'grösse 4 2'],
])('the words of "%s" are "%s"', (text, words) => {
  expect(spokenWords(text).join(' ')).toBe(words);
});

test('a sound is found as whole words, and not inside a longer number', () => {
  const words = spokenWords('It is W 204, zip 19122.');
  expect(findSound(words, 'w204')).toEqual({ start: 2, end: 6 });
  expect(['19122', '1912', '9122', 'zi', ''].filter((sound) => holdsSound(words, sound))).toEqual([
    '19122',
  ]);
});

test('the nearest sound is the one with the fewest edits, within the limit', () => {
  const words = spokenWords('Not B214 but W214, please');
  expect(nearestSound(words, 'w204', 2)).toEqual({ sound: 'w214', edits: 1 });
  expect(nearestSound(words, 'w999', 2)).toBeUndefined();
});

test.each([
  ['Order W204, please.', 'order w two oh four please', 0, 6],
  ['Send it to the shop', 'Send it to shop', 1, 5],
  ['No', 'Go on', 2, 1],
  ['Zip 19122', 'Zip 19123', 1, 6],
  ['Lakeview', 'Lake View', 0, 1],
  ['Yes', '', 1, 1],
])('"%s" heard as "%s" has %d errors in %d words', (said, heard, errors, words) => {
  expect(wordErrors(said, heard)).toEqual({ errors, words });
});

test('errors are the same in both directions, and never outnumber the longer text', () => {
  const holds = (a, b) => {
    const [there, back] = [wordErrors(a, b), wordErrors(b, a)];
    expect(there.errors).toBe(back.errors);
    expect(there.errors).toBeLessThanOrEqual(Math.max(there.words, back.words));
  };
  fc.assert(fc.property(fc.string(), fc.string(), holds), { seed: 7 });
});

test('a number of any length is split into its digits', () => {
  expect(spokenWords('7'.repeat(300_000))).toHaveLength(300_000);
});
