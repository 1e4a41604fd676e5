/** @module-tag slow */
import { expect, test } from 'vitest';
import { randomFrom } from '../../../src/base/data/random';
import { blame, prepareBlame } from '../../../src/workflows/blame/blame';
import { reopen } from '../../../src/workflows/locate';
import { plainAccess } from '../../support/access';
import { HASTY, promptOf, shopAgent, strictShop } from '../../support/loop';
import { write } from '../../support/workspace';

const SLOW = 240_000;

/** One search for each seed, through a real server, with the hasty sentence at a place that the seed picks. */
async function searches(seeds, { withIt, without, copies = 1 }) {
  let random = () => 0;
  const agent = shopAgent((prompt) => random() < (prompt.includes(HASTY) ? withIt : without));
  const { dir, cli, server } = await strictShop({ agent });
  await cli('run');
  const results = [];
  for (let seed = 0; seed < seeds; seed++) {
    random = randomFrom('agent', seed);
    const at = Math.floor(random() * 60);
    const hasty = [at, (at + 23) % 60].slice(0, copies);
    write(dir, { 'prompt.md': promptOf(60, { hasty }) });
    server.requests.agent.length = 0;
    const { causes, outcome } = await blame(
      await prepareBlame(await reopen({ dir }, plainAccess()), { seed }),
    );
    expect(server.requests.agent.length).toBeLessThanOrEqual(150);
    const first = causes.slice(0, copies).map(({ line }) => line - 1);
    results.push({ outcome, isRight: hasty.every((one) => first.includes(one)) });
  }
  return results;
}

const share = (results, holds) => results.filter(holds).length / results.length;

test('a sentence that always makes the agent rash is ranked first every time', async () => {
  const results = await searches(30, { withIt: 1, without: 0 });
  expect(share(results, ({ isRight }) => isRight)).toBe(1);
});

test(
  'one that does so 70% of the time, against 10%, is ranked first in at least 90 of 100 seeds',
  async () => {
    const found = share(
      await searches(100, { withIt: 0.7, without: 0.1 }),
      ({ isRight }) => isRight,
    );
    console.log(`ranked first: ${found}`);
    expect(found).toBeGreaterThanOrEqual(0.9);
  },
  SLOW,
);

test(
  'an agent that is rash whatever the prompt gets a sentence named in at most 10 of 100',
  async () => {
    const results = await searches(100, { withIt: 0.7, without: 0.7 });
    const [named, cleared] = ['found', 'no-sentence'].map((one) =>
      share(results, ({ outcome }) => outcome === one),
    );
    console.log(`named: ${named}, no sentence: ${cleared}`);
    expect(named).toBeLessThanOrEqual(0.1);
    expect(cleared).toBeGreaterThan(0.8);
  },
  SLOW,
);

test('a thing that is said twice is found in both places', async () => {
  const results = await searches(5, { withIt: 1, without: 0, copies: 2 });
  expect(share(results, ({ isRight }) => isRight)).toBe(1);
});
