import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomFrom } from '../../src/base/data/random';
import { pairsOf, sampleSizeFor, verdictOf } from '../../src/metrics/compare/pairs';
import { fisher, signFlip } from '../../src/metrics/significance';

/** Two runs of an agent that passes each task with the given chances. */
function simulated(random, chances, trials) {
  const run = (side) =>
    chances.flatMap((chance, task) =>
      Array.from({ length: trials }, () => ({
        digest: { task: `t${task}`, verdict: random() < chance[side] ? 'passed' : 'failed' },
      })),
    );
  return pairsOf({ before: run(0), after: run(1) });
}

function shareOf(comparisons, holds, chancesOf, trials) {
  const random = randomFrom('comparisons', trials);
  const verdicts = Array.from(
    { length: comparisons },
    () => verdictOf(simulated(random, chancesOf(random), trials)).verdict,
  );
  return verdicts.filter(holds).length / comparisons;
}

test.each([5, 20, 100])(
  'identical noisy agents differ in at most one in twenty of 1,000 comparisons, at %i tasks',
  { tags: 'slow' },
  (tasks) => {
    const alike = (random) =>
      Array.from({ length: tasks }, random).map((chance) => [chance, chance]);
    const shares = [1, 4].map((trials) =>
      shareOf(1000, (verdict) => verdict !== 'unknown', alike, trials),
    );
    console.log(`${tasks} tasks: ${shares}`);
    expect(Math.max(...shares)).toBeLessThanOrEqual(0.05);
  },
);

test('a fall from 80% to 50% on 50 tasks and 4 trials is found', () => {
  const found = shareOf(
    1000,
    (verdict) => verdict === 'worse',
    () => Array(50).fill([0.8, 0.5]),
    4,
  );
  console.log(`found: ${found}`);
  expect(found).toBeGreaterThanOrEqual(0.9);
});

test('the sign-flip test equals a count of all flips', () => {
  const differences = fc.array(fc.integer({ min: -12, max: 12 }), { maxLength: 9 });
  fc.assert(
    fc.property(differences, (twelfths) => {
      const sums = twelfths.reduce((so, one) => so.flatMap((sum) => [sum + one, sum - one]), [0]);
      const asFar = sums.filter((sum) => Math.abs(sum) >= Math.abs(sums[0]));
      expect(signFlip(twelfths.map((one) => one / 12))).toBeCloseTo(asFar.length / sums.length, 10);
    }),
    { seed: 1 },
  );
});

test("Fisher's test gives the tea taster's 17 in 70", () => {
  expect(fisher({ failures: 3, trials: 4 }, { failures: 1, trials: 4 })).toBeCloseTo(17 / 70, 10);
  expect(fisher({ failures: 0, trials: 0 }, { failures: 0, trials: 0 })).toBe(1);
});

test('what is said to be needed does tell, most of the time', () => {
  const chances = (tasks) => Array(tasks).fill([0.5, 0.65]);
  const random = randomFrom('needed');
  const said = Array.from({ length: 201 }, () => sampleSizeFor(simulated(random, chances(20), 2)));
  const usual = (key) => said.map((one) => one[key] ?? Infinity).sort((a, b) => a - b)[100];
  const isBetter = (verdict) => verdict === 'better';
  expect(shareOf(200, isBetter, () => chances(20), 2)).toBeLessThan(0.3);
  expect(shareOf(200, isBetter, () => chances(20 + usual('moreTasks')), 2)).toBeGreaterThan(0.6);
  expect(
    shareOf(200, isBetter, () => chances(20), 2 + Math.min(usual('moreTrials'), 100)),
  ).toBeGreaterThan(0.6);
});
