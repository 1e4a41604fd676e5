import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, PLAIN_RULES } from '../../src/base/data/diff';
import { applyChanges, changesBetween } from '../../src/world/state';

const SEEDED = { seed: 7, numRuns: 300 };
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, 1.5, 'a', ''),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.constantFrom('a', 'b', '0'), tie('value'), { noNullPrototype: true }),
  ),
}));

test('the changes between two states turn one into the other, after a trip through JSON', () => {
  const property = fc.property(value, value, (a, b) => {
    const changes = JSON.parse(JSON.stringify(changesBetween({ a }, { a: b })));
    expect(applyChanges({ a }, changes)).toEqual({ a: b });
  });
  fc.assert(property, SEEDED);
});

test('an unordered list equals any shuffle of itself, and nothing longer', () => {
  const rules = { ...PLAIN_RULES, unordered: [[]] };
  const lists = fc
    .array(value)
    .chain((list) =>
      fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
    );
  const property = fc.property(lists, value, ([list, shuffled], extra) => {
    expect(diff(list, structuredClone(shuffled), rules)).toEqual([]);
    expect(diff(list, [...shuffled, extra], rules)).toHaveLength(1);
  });
  fc.assert(property, SEEDED);
});

test('numbers within 1e-9 are equal', () => {
  expect([diff(14.8, 100 - 85.2), diff(14.8, 14.80000001).length]).toEqual([[], 1]);
});

test('given arguments match at any depth, but a list must be whole', () => {
  const diffGiven = (given, actual) => diff(given, actual, { ...PLAIN_RULES, partial: true });
  expect(diffGiven({ to: [{ zip: '1' }] }, { to: [{ zip: '1', city: 'X' }], note: '' })).toEqual(
    [],
  );
  expect(diffGiven({ ids: ['a'] }, { ids: ['a', 'b'] })).toEqual([
    { path: ['ids', 1], actual: 'b' },
  ]);
});
