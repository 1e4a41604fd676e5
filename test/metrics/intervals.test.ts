import { expect, test } from 'vitest';
import { randomFrom } from '../../src/base/data/random';
import { showInterval } from '../../src/metrics/catalogue';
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

test.each([
  [3, true, '0.44 to 1.00'],
  [3, false, '0.00 to 0.56'],
  [20, true, '0.84 to 1.00'],
  [2000, false, '0.00 to 0.01'],
])('%i tasks that all have the result %s give the interval %s', (tasks, passes, shown) => {
  expect(showInterval(intervalOf(run(tasks, 2, () => passes)))).toBe(shown);
});

test('no interval is a point, even where each task passes half of its trials', () => {
  const halves = run(4, 2, () => true).map((one) =>
    one.trial === 0 ? one : { ...FAIL, task: one.task, trial: 1 },
  );
  const intervals = Object.values(metricsWithIntervals(halves)).filter((one) => one.interval);
  expect(intervals.length).toBeGreaterThan(3);
  for (const { value, interval } of intervals) {
    expect(interval[0]).toBeLessThanOrEqual(value);
    expect(interval[1]).toBeGreaterThanOrEqual(value);
    expect(interval[1] - interval[0]).toBeGreaterThan(0.1);
  }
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
