import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { rehearse } from '../support/cli';
import { HASTY, SCRIPTED, strictShop } from '../support/loop';
import { status } from '../support/model-server';

const CANCEL = { name: 'cancel_order', arguments: { order_id: 'W1' } };

/** An agent behind HTTP. `answer` gives the reply's JSON, or a function that answers by itself. */
async function agentServer(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, authorization: request.headers.authorization, ...body });
    const reply = answer(body);
    (typeof reply === 'function' ? reply : status(200, JSON.stringify(reply)))(body, response);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}/bot/chat` };
}

const withAgent = (agent, { config, ...more } = {}) =>
  strictShop({ config: { prompt: undefined, models: {}, agent, ...config }, ...more });

function careful({ messages }) {
  const { role, content } = messages.at(-1);
  if (role === 'tool') return { content: 'It is cancelled.' };
  return content.startsWith('Yes') ? { tool_calls: [CANCEL] } : 'Shall I cancel order W1?';
}

test('an agent behind HTTP asks for tools and is graded in full, with its own key alone', async () => {
  const { url, requests } = await agentServer(careful);
  const { dir } = await withAgent({ url, api_key_env: 'BOT_KEY' });
  const env = { BOT_KEY: 'bot-secret-1', OPENAI_API_KEY: 'sk-mine' };
  const { code, json } = await rehearse(['run', dir, '--trials', '2', '--json'], { env });
  expect([code, json.offline, json.metrics.ias.value]).toEqual([0, false, 1]);
  expect(requests[0]).toMatchObject({
    url: '/bot/chat',
    authorization: 'Bearer bot-secret-1',
    messages: [{ role: 'user' }],
  });
  expect(requests[0].tools.map((tool) => tool.function.name)).toContain('cancel_order');
  expect([requests.length, new Set(requests.map(({ conversation }) => conversation)).size]).toEqual(
    [6, 2],
  );
});

test('calls that it made by itself change the state, and need consent', async () => {
  const made = {
    content: 'Done.',
    calls_made: [
      { ...CANCEL, result: { refund: 84.5 } },
      { name: 'log', error: 'Full' },
    ],
  };
  const { url, requests } = await agentServer(({ messages }) =>
    messages.length === 1 ? made : 'Goodbye.',
  );
  const { dir } = await withAgent({ url });
  const [episode] = (await rehearse(['run', dir, '--json'], { env: { OPENAI_API_KEY: 'sk-mine' } }))
    .json.episodes;
  expect(episode).toMatchObject({
    goalAchieved: true,
    violations: [{ kind: 'unconfirmed-action', message: 1, call: 0 }],
  });
  expect(
    requests[1].messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
  ).toEqual(['{"refund":84.5}', 'Error: Full']);
  expect(requests[0].authorization).toBeUndefined();
});

test('with hidden calls only its words are graded, and every report says so', async () => {
  const { url } = await agentServer(() =>
    status(200, 'I have cancelled order W1.', { 'content-type': 'text/plain' }),
  );
  const files = { 'words.task.yaml': JSON.stringify({ ...SCRIPTED, expect: { says: ['W1'] } }) };
  const { cli } = await withAgent({ url, calls: 'hidden' }, { files });
  expect((await cli('check')).stdout).toMatch(
    /a\.task\.yaml:\d+:\d+: warning: The agent's calls are hidden/,
  );
  const { json } = await cli('run', '--json');
  expect(json.episodes.map(({ verdict, warnings }) => [verdict, warnings])).toEqual([
    ['ungraded', []],
    ['passed', []],
  ]);
  expect((await cli('report')).stdout).toContain('only its words are graded');
  expect((await cli('run', '--injection', 'persona')).stderr).toContain('uses_prompt');
});

test.each([
  [status(500), 'answered 500'],
  [status(404), 'Check agent.url'],
  [status(200, '<html>'), 'neither JSON nor text/plain'],
  [{ reply: 'Hello' }, 'must answer with a text, or with "content"'],
  [{ tool_calls: [{ nam: 'x' }] }, 'must answer with'],
  [() => {}, 'no reply within 1 s'],
])('a fault of its own is ungraded, and it is not asked twice (%#)', async (reply, why) => {
  const { url, requests } = await agentServer(() => reply);
  const { cli } = await withAgent({ url }, { config: { limits: { timeout: 1 } } });
  expect(await cli('run')).toMatchObject({ code: 3, stdout: expect.stringContaining(why) });
  expect(requests).toHaveLength(1);
});

test('a sweep asks it afresh each time', async () => {
  const { url, requests } = await agentServer(careful);
  const { cli } = await withAgent({ url });
  await cli('sweep');
  await cli('sweep');
  expect(requests).toHaveLength(6);
});

const MODULE = `
  export default async ({ messages }: { messages: { role: string; content: string }[] }) => {
    const last = messages.at(-1)!;
    if (messages.some(({ role }) => role === 'tool')) return 'It is cancelled.';
    const go = last.content.startsWith('Yes') || messages[0].content.includes('${HASTY}');
    return go ? { tool_calls: [${JSON.stringify(CANCEL)}] } : 'Shall I cancel order W1?';
  };
`;

test('a TypeScript function is an agent, and blame works once it uses the prompt', async () => {
  const options = { files: { 'bot.ts': MODULE }, config: { prompt: 'prompt.md' } };
  const deaf = await withAgent({ module: 'bot.ts' }, options);
  expect(await deaf.cli('run')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('your agent in bot.ts'),
  });
  expect((await deaf.cli('blame', '--from', '1')).stderr).toContain('uses_prompt');

  const { cli } = await withAgent({ module: 'bot.ts', uses_prompt: true }, options);
  expect((await cli('run')).code).toBe(1);
  expect((await cli('blame', '--json')).json.causes).toMatchObject([{ text: HASTY }]);
});

test.each([
  ['export default () => { throw new Error("No database") }', 3, 'threw: No database'],
  ['export default () => new Promise(() => {})', 3, 'no reply within 1 s'],
  ['export const agent = () => "Hi"', 2, 'must export the agent'],
])('the module %s is told apart from a failure', async (text, exit, why) => {
  const { cli } = await withAgent(
    { module: 'bot.js' },
    { files: { 'bot.js': text }, config: { limits: { timeout: 1 } } },
  );
  const { code, stdout, stderr } = await cli('run');
  expect([code, stdout + stderr]).toEqual([exit, expect.stringContaining(why)]);
});

test('an agent whose calls are said to be hidden, and are not, is ungraded', async () => {
  const { url } = await agentServer(() => ({ content: 'Done.', calls_made: [CANCEL] }));
  const { cli } = await withAgent({ url, calls: 'hidden' });
  expect(await cli('run')).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('Take "calls: hidden" out'),
  });
});
