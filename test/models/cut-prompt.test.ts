import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { calls, status } from '../support/model-server';
import { modelServer, playSuite } from '../support/play';
import { shop } from '../support/shop';
import { sweepable, verdicts } from '../support/sweep';
import { playOn } from './support';

/** About 7,000 tokens. */
const LONG = 'Always read the order back to the customer before you act. '.repeat(500);
const WARNING = 'probably cut the prompt';
const counting = (usage, more) =>
  status(200, {
    choices: [{ message: { content: 'Done.' } }],
    usage: { completion_tokens: 2, ...usage },
    ...more,
  });

test('a silent cut leaves episodes ungraded, is told once, is in the reports, and is not cached', async () => {
  const { dir, sweep, edit, calls } = await sweepable({
    agent: [counting({ prompt_tokens: 2048 })],
  });
  edit('prompt.md', () => LONG);
  const result = await sweep();
  expect([verdicts(result), result.stderr.split(WARNING).length - 1]).toEqual(['uuu', 1]);
  for (const format of ['markdown', 'junit']) {
    const { stdout } = await rehearse(['report', '--format', format], { cwd: dir });
    expect(stdout).toMatch(/probably cut the prompt.*3 episodes/);
  }
  expect((await rehearse(['sweep', dir])).stdout).toContain(WARNING);
  expect(calls).toHaveLength(6);
});

test.each([
  ['an honest count', LONG, counting({ prompt_tokens: 6000 })],
  ['no count', LONG, counting({})],
  ['a count of nothing', LONG, counting({ prompt_tokens: 0 })],
  [
    'cached tokens counted apart',
    LONG,
    counting({ prompt_tokens: 40, prompt_tokens_details: { cached_tokens: 6000 } }),
  ],
  ["Anthropic's cache", LONG, counting({ prompt_tokens: 40, cache_creation_input_tokens: 6000 })],
  ["llama.cpp's cache", LONG, counting({ prompt_tokens: 40 }, { timings: { cache_n: 6000 } })],
  [
    'a prompt of rules and padding',
    `Act.\n${'-'.repeat(79)}\n`.repeat(300),
    counting({ prompt_tokens: 1200 }),
  ],
])('no warning for %s', async (_, prompt, answer) => {
  const { told, transcript } = await playOn(
    {},
    { agent: [answer], files: { 'prompt.md': prompt } },
  );
  expect([transcript[1], told]).toEqual(['agent: Done.', []]);
});

test('cached tokens that are within the count do not hide a cut', async () => {
  const answer = counting({ prompt_tokens: 4000, prompt_tokens_details: { cached_tokens: 3900 } });
  const { told } = await playOn({}, { agent: [answer], files: { 'prompt.md': LONG } });
  expect(told).toEqual([expect.stringContaining(WARNING)]);
});

const QUESTION = 'Please tell me once more where my parcel is, and when it will come. '.repeat(8);
const CHAT = { user: { script: Array(4).fill(QUESTION) }, expect: { says: ['Done'] } };
const tokensOf = ({ messages }) =>
  Math.round(messages.map(({ content }) => content).join('').length / 4);
const countingBy = (count, more?) => (body, response) =>
  counting({ prompt_tokens: count(tokensOf(body)) }, more)(body, response);

test.each([
  ['sits at the size of a context', 'ungraded', LONG.slice(0, 23_000), () => 4095],
  [
    'is as low, at no such size',
    'passed',
    LONG.slice(0, 23_000),
    (tokens) => Math.round(tokens * 0.72),
  ],
  [
    'stalls while the history grows',
    'ungraded',
    LONG.slice(0, 5000),
    (tokens) => Math.min(tokens, 1550),
  ],
  ['is honest', 'passed', LONG, (tokens) => tokens],
  ['is always 100', 'passed', LONG, () => 100],
  ['is always 1,000', 'passed', LONG.slice(0, 4000), () => 1000],
  ['is always far more than was sent', 'passed', 'Help.', () => 4096],
])('a count that %s leaves the episode %s', async (_, expected, prompt, count) => {
  const { verdict } = await playOn(
    {},
    { agent: [countingBy(count)], task: CHAT, files: { 'prompt.md': prompt } },
  );
  expect(verdict).toBe(expected);
});

test('reasoning that leaves the history with its turn is no stall', async () => {
  const message = { ...calls('list_orders'), reasoning_content: 'Hm. '.repeat(900) };
  const agent = (body, response) => {
    const inTurn = body.messages.at(-1).role === 'tool';
    const more = inTurn ? {} : { choices: [{ message }] };
    return countingBy((tokens) => tokens + (inTurn ? 900 : 0), more)(body, response);
  };
  const { verdict } = await playOn(
    {},
    { agent: [agent], task: CHAT, files: { 'prompt.md': LONG } },
  );
  expect(verdict).toBe('passed');
});

test('the replies before a stall are not served again', async () => {
  let context = 1400;
  const { sweep, edit, calls } = await sweepable({
    agent: [countingBy((tokens) => Math.min(tokens, context))],
  });
  edit('prompt.md', () => LONG.slice(0, 6000));
  edit('a.task.yaml', () => JSON.stringify(CHAT));
  expect([verdicts(await sweep()), calls.length]).toEqual(['u', 2]);
  context = 8000;
  expect([verdicts(await sweep()), calls.length]).toEqual(['p', 6]);
});

test.each([
  [6200, 'ungraded'],
  [32_768, 'passed'],
])("with Ollama's context at %d, an episode of 7,000 tokens is %s", async (size, expected) => {
  const agent = [counting({ prompt_tokens: 6100 }, { system_fingerprint: 'fp_ollama' })];
  const server = await modelServer({ agent });
  server.loaded.push({ name: 'm:latest', context_length: size });
  const config = { models: { agent: { name: 'm', base_url: server.url } } };
  const task = { ...CHAT, user: { script: ['Hello.'] } };
  const [{ verdict }] = await playSuite(shop(task, { config, files: { 'prompt.md': LONG } }));
  expect(verdict).toBe(expected);
});
