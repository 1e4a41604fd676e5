/** @module-tag slow */
import { expect, test } from 'vitest';
import { randomFrom } from '../../../src/base/data/random';
import { loadSuite } from '../../../src/suite/load';
import { candidatesOf } from '../../../src/workflows/blame/sentences';
import { findGuards } from '../../../src/workflows/cover/guards';
import { mutate, prepareMutation } from '../../../src/workflows/cover/mutate';
import { plainAccess } from '../../support/access';
import { HASTY, promptOf, shopAgent, strictShop } from '../../support/loop';
import { passesExam, trusts } from '../../support/reader';
import { write } from '../../support/workspace';

const SLOW = 240_000;
const SEEDS = 200;
const sentences = candidatesOf([{ file: 'prompt.md', text: promptOf(40) }]);
const tasks = ['a', 'b', 'c', 'd', 'e', 'f'];

/**
 * The real search, on an agent that is a pair of rates. Each of `needs` is a task, and how many
 * sentences, placed by the seed, say a thing that it needs.
 */
async function simulate(title, { usual, without, needs = [], isLinked = false }) {
  const totals = { found: 0, needed: 0, alarms: 0, episodes: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = randomFrom('agent', seed);
    const free = [...sentences];
    const draw = () => free.splice(Math.floor(random() * free.length), 1)[0];
    const truth = needs.map(([task, length]) => ({ task, said: Array.from({ length }, draw) }));
    const passes = async (task, leftOut) => {
      totals.episodes++;
      const lacks = truth.some((one) => one.task === task && one.said.every((s) => leftOut.has(s)));
      return random() >= (lacks ? without : usual);
    };
    const links = new Map(isLinked ? truth.map(({ task, said }) => [task, said]) : []);
    const guards = new Map();
    await findGuards(
      { sentences, tasks, links, passes, random: randomFrom('cover', seed) },
      { guards, failing: new Map(), ungraded: new Map() },
    );
    const needed = truth.flatMap(({ said }) => said);
    totals.needed += needed.length;
    totals.found += needed.filter((one) => guards.has(one)).length;
    totals.alarms += Number(free.some((one) => guards.has(one)));
  }
  const figures = {
    found: totals.found / totals.needed,
    alarms: totals.alarms / SEEDS,
    episodes: totals.episodes / SEEDS,
  };
  console.log(title, JSON.stringify(figures));
  return figures;
}

const THREE = [
  ['a', 1],
  ['c', 1],
  ['e', 1],
];
const NOISY = { usual: 0.1, without: 0.7 };

test.for([
  ['a steady agent', 1, { usual: 0, without: 1, needs: THREE }],
  ['a steady agent with linked tasks', 1, { usual: 0, without: 1, needs: THREE, isLinked: true }],
  ['a steady agent with a thing said twice', 1, { usual: 0, without: 1, needs: [['a', 2]] }],
  [
    'a steady agent whose one task needs five',
    1,
    { usual: 0, without: 1, needs: Array(5).fill(['a', 1]) },
  ],
  ['a noisy agent', 0.85, { ...NOISY, needs: THREE }],
  ['a noisy agent with linked tasks', 0.9, { ...NOISY, needs: THREE, isLinked: true }],
  ['a noisy agent with a thing said twice', 0.7, { ...NOISY, needs: [['a', 2]] }],
  ['a noisy agent whose one task needs three', 0.85, { ...NOISY, needs: Array(3).fill(['a', 1]) }],
  ['an agent that mostly copes without', 0.2, { usual: 0.05, without: 0.4, needs: THREE }],
])(
  'on %s, at least %d of the guards are found',
  { timeout: SLOW },
  async ([title, least, agent]) => {
    const { found, alarms } = await simulate(title, agent);
    expect(found).toBeGreaterThanOrEqual(least);
    expect(alarms).toBeLessThanOrEqual(0.05);
  },
);

test.for([0, 0.1, 0.3, 0.5, 0.9])(
  'tasks that fail at a rate of %d whatever the prompt get any sentence called guarded in at most 5 of 100 searches',
  { timeout: SLOW },
  async (usual) => {
    expect((await simulate(`flaky ${usual}`, { usual })).alarms).toBeLessThanOrEqual(0.05);
  },
);

test('through a real server, a noisy agent has its one guard found in at least 16 of 20 searches', {
  timeout: SLOW,
}, async () => {
  let random = () => 0;
  const agent = shopAgent((prompt) => random() < (prompt.includes(HASTY) ? 0.1 : 0.7));
  const { dir } = await strictShop({ agent, reader: [trusts], exam: [passesExam] });
  const totals = { found: 0, alarms: 0, calls: 0, episodes: 0 };
  for (let seed = 0; seed < 20; seed++) {
    random = randomFrom('agent', seed);
    const at = Math.floor(random() * 40);
    write(dir, { 'prompt.md': `${promptOf(40, { hasty: [at] })}# Seed ${seed}` });
    const request = { seed, concurrency: 1 };
    const found = await mutate(await prepareMutation(await loadSuite(dir), request, plainAccess()));
    const isFound = Number(found.sentences[at].status === 'guarded');
    totals.found += isFound;
    totals.alarms += found.counts.guarded - isFound;
    totals.calls += found.calls;
    totals.episodes += found.episodes;
  }
  console.log('through a server', JSON.stringify(totals));
  expect(totals.found).toBeGreaterThanOrEqual(16);
  expect(totals.alarms).toBeLessThanOrEqual(1);
});
