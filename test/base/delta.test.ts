import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyDelta, deltaBetween } from '../../src/base/data/delta';

// Few keys, so that two values often overlap.
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 0, 'a'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc
      .array(
        fc.tuple(fc.constantFrom('a', 'b', '1', '2', '__proto__', 'constructor'), tie('value')),
      )
      .map(Object.fromEntries),
  ),
}));

test('a delta rebuilds a value with its keys in order, and leaves the old one whole', () => {
  fc.assert(
    fc.property(value, value, (before, after) => {
      const was = JSON.stringify(before);
      const rebuilt = applyDelta(before, structuredClone(deltaBetween(before, after)));
      expect([JSON.stringify(rebuilt), JSON.stringify(before)]).toEqual([
        JSON.stringify(after),
        was,
      ]);
    }),
    { numRuns: 2000 },
  );
});

test('a delta holds only what changed, and the rest is shared', () => {
  const before = { orders: { A: { items: [1] }, B: { n: 1 } } };
  const delta = deltaBetween(before, { orders: { ...before.orders, B: { n: 2 } } });
  expect([...delta.fields.get('orders').fields.keys()]).toEqual(['B']);
  expect(applyDelta(before, delta).orders.A).toBe(before.orders.A);
});
