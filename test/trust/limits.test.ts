import { execFileSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findingsIn } from '../support/check';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { shop } from '../support/shop';

/** The agent calls `odd`, which runs `code`, and then `add`, which works. */
function afterOdd(code, limits = {}) {
  return play({
    task: { user: { script: ['Go.'] }, expect: { state: ['state.n == 1'] } },
    config: { domain: 'own.js', limits },
    files: {
      'own.js': `let told = false;
        export default { state: { n: 0 }, tools: {
          odd: { run(state, _, { signal }) { state.n = 5; ${code} } },
          add: { run(state) { if (told) throw new Error('It was told.'); state.n++; } } } };`,
    },
    agent: [calls('odd'), calls('add'), 'Done.'],
  });
}

test.each([
  ['return new Promise(() => {});', 'The tool gave no result within 0.05 s (limits.tool_timeout).'],
  ['return { then() {} };', 'The tool gave no result within 0.05 s (limits.tool_timeout).'],
  ["return Promise.reject(new Error('Declined.'));", 'Declined.'],
  ["throw 'Declined.';", 'Declined.'],
  ['throw { status: 402 };', '{"status":402}'],
  ['throw Object.create(null);', '{}'],
  ['throw undefined;', 'The tool failed.'],
  [
    'return Array(200_000).fill({ a: 1 });',
    "The tool's result is over the limit of 1,000,000 characters.",
  ],
])('a tool that does `%s` fails its call, and its edits are undone', async (code, error) => {
  const { transcript, verdict } = await afterOdd(code, { tool_timeout: 0.05 });
  expect([transcript[1], verdict]).toEqual([`agent odd error: ${error}`, 'passed']);
});

test('a tool that runs out of time is told through its signal', async () => {
  const code = 'return new Promise(() => { signal.onabort = () => { told = true; }; });';
  const { transcript } = await afterOdd(code, { tool_timeout: 0.05 });
  expect(transcript[2]).toBe('agent add error: It was told.');
});

test('a result just under the limit gets through', async () => {
  expect((await afterOdd("return 'x'.repeat(999_000);")).transcript[1]).toBe('agent odd ok');
});

test.each([
  ['a pipe', (path) => execFileSync('mkfifo', [`${path}.pipe`]), '.pipe', 'a device or a pipe'],
  ['too large', (path) => truncateSync(path, 129 * 2 ** 20), '', '129 MB, and the limit is 128 MB'],
])('a file that is %s is refused unread', async (_, make, ending, words) => {
  const dir = shop({}, { config: { prompt: `prompt.md${ending}` } });
  make(join(dir, 'prompt.md'));
  expect(await findingsIn(dir)).toMatchObject([
    { file: 'rehearse.yaml', line: 1, message: expect.stringContaining(words) },
  ]);
});
