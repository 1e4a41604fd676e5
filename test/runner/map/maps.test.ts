import { expect, test } from 'vitest';
import { generate } from '../../../src/world/domains/map-task/generate';
import { distance, distanceTo, isOnGrid } from '../../../src/world/domains/map-task/grid';
import { MAPS } from '../../../src/world/domains/map-task/maps';
import { accuracyOf, coverageOf, showScore } from '../../../src/world/domains/map-task/score';

const SEEDS = Array.from({ length: 300 }, (_, index) => index - 20);

function flawsOf({ route, landmarks }) {
  const odd = landmarks.filter(({ only }) => only);
  const isSound = (role) => {
    const seen = landmarks.filter(({ only = role }) => only === role);
    return new Set(seen.map(({ name }) => name)).size === seen.length && seen.length >= 6;
  };
  return Object.entries({
    'off the grid': ![...route, ...landmarks.map(({ at }) => at)].every(isOnGrid),
    short: route.length < 70,
    broken: route.slice(1).some((cell, index) => distance(route[index], cell) !== 1),
    'crosses itself': new Set(route.map(String)).size < route.length,
    'a landmark on the route': landmarks.some(({ at }) => distanceTo(route, at) < 2),
    'few or repeated names': !isSound('guide') || !isSound('follower'),
    'two differences': new Set(odd.map(({ only }) => only)).size < odd.length,
  }).flatMap(([flaw, has]) => (has ? flaw : []));
}

test('every map, named or generated, can be played', () => {
  const all = [...Object.entries(MAPS), ...SEEDS.map((seed) => [seed, generate(seed)])];
  expect(all.flatMap(([id, map]) => flawsOf(map).map((flaw) => `${id}: ${flaw}`))).toEqual([]);
});

test('a seed always gives the same map, and another seed another', () => {
  expect(generate(7)).toEqual(generate(7));
  expect(new Set(SEEDS.map((seed) => String(generate(seed).route))).size).toBe(SEEDS.length);
});

test('the odd landmark is missing, renamed or moved, or there is none', () => {
  const kinds = SEEDS.map((seed) => {
    const [guides, followers] = generate(seed).landmarks.filter(({ only }) => only);
    if (!followers) return guides ? 'missing' : 'none';
    return guides.name === followers.name ? 'moved' : 'renamed';
  });
  expect(new Set(kinds)).toEqual(new Set(['none', 'missing', 'moved', 'renamed']));
});

const ROUTE = Array.from({ length: 10 }, (_, column) => [10, column]);

// biome-ignore format: a table.
test.each([
  ['nothing', [], 0, 0],
  ['the route', ROUTE, 1, 1],
  ['one right cell', [[10, 5]], 1, 0.3],
  ['a line one row off', ROUTE.map(([, column]) => [11, column]), 2 / 3, 1],
  ['a line two rows off', ROUTE.map(([, column]) => [8, column]), 1 / 3, 0],
  ['a diagonal that leaves its end', [[10, 9], [11, 10], [12, 11], [13, 12]], (3 + 2 + 1) / 12, 0.2],
])('the scores of %s', (_, drawn, accuracy, coverage) => {
  expect([accuracyOf(ROUTE, drawn), coverageOf(ROUTE, drawn)]).toEqual([accuracy, coverage]);
});

test('a score is never rounded up to its threshold', () => {
  expect([0.79999, 0.8, 0.57, 1].map(showScore)).toEqual(['79.9%', '80%', '57%', '100%']);
});
