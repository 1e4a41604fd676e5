// Simulated agents, each a chance of passing for every task. The figures are printed.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomFrom } from '../../src/base/data/random';
import { drawOf, sumOf, tailOf } from '../../src/metrics/compare/chance';
import { gateOf, keyOf, ROUNDS, toConfirm, toConfirmFurther } from '../../src/metrics/compare/gate';
import { pairsOf } from '../../src/metrics/compare/pairs';
import { fisher } from '../../src/metrics/significance';

const KINDS = ['unconfirmed-action', 'false-claim', 'before-identity'];
const SHAPES = {
  'coin flips': () => 0.5,
  'all at 80%': () => 0.8,
  'all at 95%': () => 0.95,
  uniform: (random) => random(),
  'mostly sound': (random) => (random() < 0.75 ? 1 : random()),
  'sound or hopeless': (random) => (random() < 0.7 ? 0.97 : 0.1),
  'three flaky': (_, at) => (at < 3 ? 0.5 : 1),
  'eight flaky': (_, at) => (at < 8 ? 0.5 : 1),
};

/** Half of the failures have a violation, so that all three tests have something to be wrong about. */
function played(random, { task, persona }, chance, length, kinds) {
  return Array.from({ length }, () => {
    const passed = random() < chance;
    const kind = !passed && kinds[Math.floor(random() * 2 * kinds.length)];
    return {
      digest: { task, persona, verdict: passed ? 'passed' : 'failed' },
      outcome: { violations: kind ? [{ kind }] : [] },
    };
  });
}

/** `chances` has each task's before and after. */
function gated(
  random,
  chances,
  { trials = [5, 5], personas = ['none'], confirm = false, kinds = KINDS } = {},
) {
  const run = (side) =>
    chances.flatMap((chance, task) =>
      personas.flatMap((persona) =>
        played(random, { task: `${task}`, persona }, chance[side], trials[side], kinds),
      ),
    );
  const pairs = pairsOf({ before: run(0), after: run(1) });
  const fresh = new Map();
  for (const total of confirm ? ROUNDS : []) {
    const cells = fresh.size ? toConfirmFurther(pairs, false, fresh) : toConfirm(pairs, false);
    if (cells.length === 0) break;
    for (const cell of cells) {
      const [{ digest }, had = []] = [cell.after[0], fresh.get(keyOf(cell))];
      const more = played(random, digest, chances[digest.task][1], total - had.length, kinds);
      fresh.set(keyOf(cell), [...had, ...more]);
    }
  }
  return gateOf(pairs, false, fresh);
}

function shareOf(comparisons, holds, chancesOf, options = {}) {
  const random = randomFrom('gate', JSON.stringify(options));
  const gates = Array.from({ length: comparisons }, () =>
    gated(random, chancesOf(random), options),
  );
  return gates.filter(holds).length / comparisons;
}

const isStopped = ({ falls, overall }) => falls.length > 0 || overall !== undefined;
const alike =
  (shape, length = 60) =>
  (random) =>
    Array.from({ length }, (_, at) => SHAPES[shape](random, at)).map((one) => [one, one]);
const withBroken =
  (shape, broken = [1, 0]) =>
  (random) => [...alike(shape, 57)(random), broken, broken, broken];
const namesBroken = ({ falls }) =>
  ['57', '58', '59'].every((id) => falls.some(({ task }) => task === id));

test('at 60 tasks of 5 trials, identical agents are seldom stopped, and three that break are named', () => {
  expect(shareOf(300, isStopped, alike('uniform'))).toBeLessThanOrEqual(0.05);
  expect(shareOf(100, namesBroken, withBroken('uniform'))).toBeGreaterThanOrEqual(0.95);
});

test.each(Object.keys(SHAPES))(
  'at 60 tasks of 5 trials, %s: at most 5% false alarms, and at least 95% caught',
  { tags: 'slow', timeout: 300_000 },
  (shape) => {
    const figures = [false, true].map((confirm) => ({
      alarms: shareOf(confirm ? 500 : 1000, isStopped, alike(shape), { confirm }),
      named: shareOf(50, namesBroken, withBroken(shape), { confirm }),
      nearly: shareOf(50, isStopped, withBroken(shape, [0.95, 0.05]), { confirm }),
    }));
    console.log(`${shape}, then with --confirm: ${JSON.stringify(figures)}`);
    for (const { alarms, named } of figures) {
      expect(alarms).toBeLessThanOrEqual(0.05);
      expect(named).toBeGreaterThanOrEqual(0.95);
    }
  },
);

test.each([
  { trials: [1, 1] },
  { trials: [2, 2] },
  { trials: [3, 3] },
  { trials: [5, 1] },
  { trials: [1, 5] },
  { trials: [2, 2], personas: ['none', 'easy', 'hard'] },
])('false alarms stay under 5% with %j', { tags: 'slow', timeout: 300_000 }, (options) => {
  const suites = [
    alike('uniform', 1),
    alike('three flaky', 5),
    alike('uniform', 20),
    alike('sound or hopeless', 20),
  ];
  const shares = [false, true].map((confirm) =>
    suites.map((suite) => shareOf(400, isStopped, suite, { ...options, confirm })),
  );
  console.log(`${JSON.stringify(options)}, then with --confirm: ${JSON.stringify(shares)}`);
  expect(Math.max(...shares.flat())).toBeLessThanOrEqual(0.05);
});

test('rare failures that only the run with more trials meets are no fall, but a real one is', () => {
  const options = { trials: [1, 5] };
  const everywhere = (before, after) => () => Array(60).fill([before, after]);
  expect(shareOf(200, isStopped, everywhere(0.975, 0.975), options)).toBeLessThanOrEqual(0.05);
  expect(shareOf(20, isStopped, everywhere(0.95, 0.7), options)).toBeGreaterThanOrEqual(0.95);
});

// Sound tasks change no test's result, so they are left out.
test.each([4, 5])(
  'confirming %i flaky tasks keeps false alarms under 5%',
  { tags: 'slow', timeout: 300_000 },
  (flaky) => {
    const alarms = shareOf(3000, isStopped, alike('coin flips', flaky), { confirm: true });
    console.log(`${flaky} flaky tasks, with --confirm: ${alarms}`);
    expect(alarms).toBeLessThanOrEqual(0.05);
  },
);

test.each([
  [1, 1, false],
  [1, 2, false],
  [1, 3, true],
  [1, 5, true],
  [2, 2, true],
  [3, 1, false],
  [4, 1, true],
])('%i tasks that break in a steady suite of %i trials: stopped is %s', (broken, n, stops) => {
  const chances = [...Array(broken).fill([1, 0]), ...Array(10).fill([1, 1]), [0, 0]];
  const options = { trials: [n, n], kinds: [] };
  const { falls, doubtful } = gated(randomFrom('steady'), chances, options);
  expect([falls.length, doubtful.length]).toEqual(stops ? [broken, 0] : [0, broken]);
  const confirmed = gated(randomFrom('steady'), chances, { ...options, confirm: true });
  expect(confirmed.falls).toHaveLength(broken);
});

test('a violation that is new, but rare in each task, is caught, and confirming does not wash it out', () => {
  const trial = (task, kind) => ({
    digest: { task: `${task}`, verdict: 'failed' },
    outcome: { violations: kind ? [{ kind }] : [] },
  });
  const run = (kindOf) => Array.from({ length: 300 }, (_, at) => trial(at % 60, kindOf(at)));
  const pairs = pairsOf({ before: run(() => false), after: run((at) => at < 8 && KINDS[0]) });
  expect(gateOf(pairs).falls.map(({ rule }) => rule)).toEqual(Array(8).fill(KINDS[0]));
  expect(toConfirm(pairs, false)).toEqual([]);
});

test('a slight fall everywhere is one regression, and is put down to no task', () => {
  const chances = Array(400).fill([0.7, 0.5]);
  const { falls, overall } = gated(randomFrom('slight'), chances, { trials: [1, 1] });
  expect([falls, overall.pairs.length]).toEqual([[], 400]);
});

test("a draw's tail is Fisher's test, and a sum's chances add up to one", () => {
  const count = fc
    .tuple(fc.nat(12), fc.integer({ min: 1, max: 12 }))
    .map(([bad, trials]) => ({ bad: Math.min(bad, trials), trials }));
  fc.assert(
    fc.property(count, count, (before, after) => {
      const draw = drawOf({ before, after });
      const rate = ({ bad, trials }) => ({ failures: bad, trials });
      expect(tailOf(draw, draw.seen)).toBeCloseTo(fisher(rate(after), rate(before)), 10);
      expect(tailOf(sumOf([draw, draw, draw]), 0)).toBeCloseTo(1, 10);
    }),
    { seed: 1 },
  );
});
