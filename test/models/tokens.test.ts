import { expect, test } from 'vitest';
import { costOf } from '../../src/models/prices';
import { usageIn } from '../../src/models/tokens';
import { rehearse } from '../support/cli';
import { status } from '../support/model-server';
import { sweepable } from '../support/sweep';

/** A dollar a token, so that a cost reads as a count. */
const PRICE = { input: 1e6, output: 10e6 };
const CACHED = { ...PRICE, cache_read: 0.1e6, cache_write: 2e6 };
const PLAIN = { prompt_tokens: 100, completion_tokens: 1 };

test.each([
  ['thinking that shows only in the total', { ...PLAIN, total_tokens: 105 }, PRICE, 150],
  [
    'thinking within the output',
    { ...PLAIN, completion_tokens_details: { reasoning_tokens: 1 } },
    PRICE,
    110,
  ],
  ['counts of nothing', { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 }, PRICE, null],
  [
    'cached tokens with no price of their own',
    { ...PLAIN, prompt_tokens_details: { cached_tokens: 90 } },
    PRICE,
    110,
  ],
  [
    "OpenAI's cache",
    { ...PLAIN, prompt_tokens_details: { cached_tokens: 50, cache_write_tokens: 20 } },
    CACHED,
    85,
  ],
  [
    'the cache on Responses',
    { input_tokens: 100, output_tokens: 1, input_tokens_details: { cached_tokens: 50 } },
    CACHED,
    65,
  ],
  [
    'a cache count that the total shows to be within the input',
    { ...PLAIN, total_tokens: 101, cache_read_input_tokens: 50 },
    CACHED,
    65,
  ],
  ["DeepSeek's cache", { ...PLAIN, prompt_cache_hit_tokens: 50 }, CACHED, 65],
  [
    "Anthropic's cache",
    { ...PLAIN, cache_read_input_tokens: 50, cache_creation_input_tokens: 20 },
    CACHED,
    155,
  ],
  [
    'a cache told in both ways',
    { ...PLAIN, cache_read_input_tokens: 50, prompt_tokens_details: { cached_tokens: 50 } },
    CACHED,
    65,
  ],
])('the cost of %s', (_, usage, price, cost) => {
  expect(costOf({ model: 'm', ...usageIn({ usage }) }, { m: price })).toBe(cost);
});

const reply = (content, finish_reason, completion_tokens) =>
  status(200, {
    choices: [{ message: { content }, finish_reason }],
    usage: { prompt_tokens: 100, completion_tokens },
  });
const config = { prices: { m: PRICE } };

test.each([
  ['passed', reply('It is done.', 'stop', 20)],
  ['ungraded', reply('It is', 'length', 20)],
])('refused replies count in an episode that ends %s', async (verdict, last) => {
  const agent = [reply('It', 'length', 20), reply('', 'stop', 0), last];
  const { dir } = await sweepable({ tasks: 1, agent, config });
  const { json } = await rehearse(['run', dir, '--json']);
  expect(json.episodes[0].verdict).toBe(verdict);
  expect(json.usage.agent).toMatchObject({ calls: 3, input: 300, output: 40, cost: 700 });
});

test("so do a judge's", async () => {
  const judge = [reply('{', 'length', 20), reply('{"goal": true}', 'stop', 5)];
  const { sweep } = await sweepable({ tasks: 1, judge, config });
  expect((await sweep()).json.usage.judge).toMatchObject({ calls: 2, output: 25 });
});

test('words that are counted as no tokens have no known cost, and stop a limit on it', async () => {
  const { sweep, calls } = await sweepable({ agent: [reply('It is done.', 'stop', 0)], config });
  const { json } = await sweep('--max-cost', '9000');
  expect([json.usage.agent.cost, calls.length]).toEqual([null, 1]);
});
