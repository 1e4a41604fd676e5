import { expect, test } from 'vitest';
import { randomFrom } from '../../src/data/random';
import { metricsWithIntervals } from '../../src/metrics/intervals';
import { digests, episode } from '../support/conversation';

const [PASS, FAIL] = digests(episode([]), episode([], { goal: false }));
const run = (tasks, trials, passes) =>
  Array.from({ length: tasks * trials }, (_, at) => {
    const task = Math.floor(at / trials);
    return { ...(passes(task) ? PASS : FAIL), task: `t${task}`, trial: at % trials };
  });
const intervalOf = (episodes, seed) => metricsWithIntervals(episodes, {}, seed).success.interval;

test('more trials of the same tasks do not narrow an interval, and more tasks do', () => {
  const even = (task) => task % 2 === 0;
  const [low, high] = intervalOf(run(20, 1, even));
  expect([low, high]).toEqual([expect.closeTo(0.3, 1), expect.closeTo(0.7, 1)]);
  expect(intervalOf(run(20, 8, even))).toEqual([low, high]);
  expect(intervalOf(run(320, 1, even))[0]).toBeGreaterThan(0.43);
});

test('it does not depend on the order of the episodes, and one task gives none', () => {
  const episodes = run(30, 2, (task) => task % 3 > 0);
  expect(intervalOf(episodes.toReversed())).toEqual(intervalOf(episodes));
  expect(intervalOf(run(1, 5, () => true))).toBeUndefined();
});

test('at 40 tasks it holds the true rate about 95 times in 100', () => {
  const random = randomFrom('coverage');
  const covered = Array.from({ length: 100 }, (_, seed) => {
    const [low, high] = intervalOf(
      run(40, 1, () => random() < 0.7),
      seed,
    );
    return low <= 0.7 && 0.7 <= high;
  });
  expect(covered.filter(Boolean).length).toBeGreaterThanOrEqual(89);
});
