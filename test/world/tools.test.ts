import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { compileTemplate } from '../../src/world/cel/expression';
import { createWorld, perform } from '../../src/world/world';
import { SHOP } from '../support/shop';
import { workspace } from '../support/workspace';

/** Calls the tool `t` of a domain once. */
async function call(domain, args = {}) {
  const { suite, findings } = await loadSuite(workspace({ ...SHOP, 'shop.domain.yaml': domain }));
  expect(findings).toEqual([]);
  const before = suite.domain.state;
  const start = createWorld(suite.domain, new Date('2026-03-02'));
  const { world, result } = await perform(
    start,
    { by: 'agent', tool: 't', args },
    new AbortController().signal,
  );
  return { ...result, before, state: world.state };
}

test('set reads the state before the call, makes parents, and returns reads the state after', async () => {
  const { state, before, output, changes } = await call(`
    state: { a: 1, b: 2, big: { untouched: true } }
    tools:
      t:
        effect: write
        set: { a: "#{{ state.b }}", b: "#{{ state.a }}", new.P-1.x: literal }
        returns: { a: "#{{ state.a }}", text: "b is #{{ state.b }}" }
  `);
  expect(state).toEqual({ a: 2, b: 1, big: { untouched: true }, new: { 'P-1': { x: 'literal' } } });
  expect(output).toEqual({ a: 2, text: 'b is 1' });
  expect(changes[0]).toEqual({ path: ['a'], value: 2, was: 1 });
  expect([before.a, state.big === before.big]).toEqual([1, true]);
});

test('the first false requirement is the error, and nothing changes', async () => {
  const domain = `
    state: { n: 0 }
    tools:
      t:
        effect: write
        parameters: { n: number }
        require:
          - { that: args.n > 0, else: "#{{ args.n }} is too small." }
          - { that: args.n > 5, else: Still too small. }
        set: { n: "#{{ args.n }}" }
  `;
  expect(await call(domain, { n: -1 })).toMatchObject({
    ok: false,
    output: '-1 is too small.',
    state: { n: 0 },
  });
  expect(await call(domain, { n: 6 })).toMatchObject({
    ok: true,
    output: { ok: true },
    state: { n: 6 },
  });
});

test('steps loop, test, append and remove, all from the state before the call', async () => {
  const { state, output } = await call(`
    state: { stock: { a: 5, b: 1, c: 9 }, queue: [a, b, a], voucher: 3 }
    tools:
      t:
        effect: write
        let:
          low: state.stock.filter(id, state.stock[id] < 6)
          total: sum(low.map(id, state.stock[id]))
          never_used: state.missing
        set:
          - for: id in low
            set: { "stock[id]": "#{{ state.stock[id] - 1 }}" }
          - for: id in state.stock
            if: state.stock[id] == 1
            append: { sold_out: "#{{ id }}" }
          - remove: { queue: a }
          - remove: voucher
        returns: #{{ [total, state.stock.a, state.queue.indexOf("a")] }}
  `);
  expect(state).toEqual({ stock: { a: 4, b: 0, c: 9 }, queue: ['b', 'a'], sold_out: ['b'] });
  expect(output).toEqual([6, 4, 1]);
});

test('steps may spell out their path, and remove entries by the indexes before the call', async () => {
  const { state } = await call(`
    state: { codes: [a, b, c] }
    tools:
      t:
        effect: write
        set:
          - { for: "i in [0, 1]", remove: "codes[i]" }
          - { append: codes, value: d }
          - append: { to: log, value: 1 }
  `);
  expect(state).toEqual({ codes: ['c', 'd'], log: [1] });
});

test('a whole schema keeps its own required, and defaults are filled in', async () => {
  const domain = `
    tools:
      t:
        parameters:
          type: object
          properties: { size: { type: string, enum: [S, L] }, count: { type: integer, default: 1 } }
          required: [size]
        returns: #{{ args }}
  `;
  expect((await call(domain, { size: 'S' })).output).toEqual({ size: 'S', count: 1 });
  expect((await call(domain, { size: 'M' })).output).toBe(
    'The argument "size" does not match any of ["S","L"].',
  );
});

test('identifies may be a condition on the result', async () => {
  const domain = `
    tools:
      t: { identifies: result.verified, parameters: { pin: string }, returns: { verified: "#{{ args.pin == '1' }}" } }
  `;
  expect([
    (await call(domain, { pin: '1' })).identified,
    (await call(domain, { pin: '2' })).identified,
  ]).toEqual([true, undefined]);
});

test("a model's argument such as __proto__ is a key like any other", async () => {
  const domain = `
    tools:
      t: { effect: write, parameters: { id: string }, set: { "notes[args.id].seen": true } }
  `;
  const { state } = await call(domain, { id: '__proto__' });
  expect([JSON.stringify(state), {}.seen]).toEqual([
    '{"notes":{"__proto__":{"seen":true}}}',
    undefined,
  ]);
});

describe('CEL', () => {
  const site = {
    location: { file: 'f', line: 1, column: 1, endLine: 1, endColumn: 2 },
    names: ['state'],
  };
  const state = { price: 85.2, count: 2, list: [3, 1.5, 2], day: '2026-03-01', noisy: 0.1 + 0.2 };
  const evaluate = (source) => compileTemplate(`\${{ ${source} }}`, site)({ state });

  test.each([
    ['100 - state.price', 14.8],
    ['"Left: " + string(100 - state.price)', 'Left: 14.8'],
    ['state.count * 3 + 1', 7],
    ['state.noisy == 0.3 && state.noisy != 0.31', true],
    ['1.0 / 3.0', 1 / 3],
    ['state.count > 1 ? 1 : 0.5', 1],
    ['state.count > 5 ? "many" : null', null],
    ['{"a": [1, "x"], "b": {"c": "}}"}}', { a: [1, 'x'], b: { c: '}}' } }],
    ['state.?missing.orValue(0)', 0],
    ['[sum(state.list), state.list.sum(), sum([])]', [6.5, 6.5, 0]],
    ['[min(state.list), state.list.max(), min(1, 0.5), max(1, 0.5)]', [1.5, 3, 0.5, 1]],
    ['[round(2.675, 2), round(2.5), round(-2.5), round(1.005, 2)]', [2.68, 3, -3, 1.01]],
    [
      '[sort(state.list), ["b", "a"].sort()]',
      [
        [1.5, 2, 3],
        ['a', 'b'],
      ],
    ],
    ['"a-b-c".replace("-", "$&")', 'a$&b$&c'],
    ['timestamp(state.day) + duration("48h")', '2026-03-03'],
    ['date(state.day) < timestamp("2026-03-01T09:00:00Z")', true],
  ])('%s', (source, value) => {
    expect(evaluate(source)).toEqual(value);
  });

  test.each([
    ['state.price / 0', 'divided by zero'],
    ['min([])', 'An empty list'],
    ['sum(["a"])', '"a" is not a number'],
    ['date("2026-02-30")', 'is not a date'],
  ])('%s is a fault', (source, words) => {
    expect(() => evaluate(source)).toThrow(words);
  });
});
