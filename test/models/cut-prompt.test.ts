import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { status } from '../support/model-server';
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

test('S11: a silent cut, as Ollama makes, is told once, is in the reports, and is not cached', async () => {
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
])('S11: no warning for %s', async (_, prompt, answer) => {
  const { told, transcript } = await playOn(
    {},
    { agent: [answer], files: { 'prompt.md': prompt } },
  );
  expect([transcript[1], told]).toEqual(['agent: Done.', []]);
});

test('S11: cached tokens that are within the count do not hide a cut', async () => {
  const answer = counting({ prompt_tokens: 4000, prompt_tokens_details: { cached_tokens: 3900 } });
  const { told } = await playOn({}, { agent: [answer], files: { 'prompt.md': LONG } });
  expect(told).toEqual([expect.stringContaining(WARNING)]);
});
