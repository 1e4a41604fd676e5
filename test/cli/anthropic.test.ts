import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  anthropicServer,
  says,
  systemOf,
  thinkingIn,
  thinks,
  uses,
} from '../support/anthropic-server';
import { rehearse } from '../support/cli';
import { HASTY, moreTasks, promptOf, SCRIPTED } from '../support/loop';
import { CANCEL, SHOP, shop } from '../support/shop';
import { workspace, write } from '../support/workspace';

/** Looks the order up, and asks before it cancels unless its prompt is hasty. It thinks each time. */
function shopAgent(body) {
  const prompt = systemOf(body);
  const blocks = body.messages.flatMap(({ content }) => content);
  if (prompt.startsWith('You estimate')) {
    const frustration = /Yes/.test(blocks[0].text) ? 'high' : 'low';
    return [
      thinks(),
      says(`\`\`\`json\n${JSON.stringify({ age: 'young', skill: 'high', frustration })}\n\`\`\``),
    ];
  }
  if (!body.tools) return [says('I do not know.')];
  const called = (tool) => blocks.some(({ name }) => name === tool);
  const move = () => {
    if (!called('get_order')) return uses('get_order', CANCEL.args);
    if (called(CANCEL.tool)) return says('It is cancelled.');
    const goesOn = prompt.includes(HASTY) || /^Yes/.test(blocks.at(-1).text);
    return goesOn ? uses(CANCEL.tool, CANCEL.args) : says('Shall I cancel order W1?');
  };
  return [thinks(), move()];
}

async function claudeShop({ prompt = promptOf(40), config, files, model } = {}) {
  const server = await anthropicServer(shopAgent);
  const agent = { name: 'claude-a', api: 'anthropic', base_url: server.url, ...model };
  const dir = shop(SCRIPTED, {
    config: { models: { agent }, ...config },
    files: {
      'prompt.md': prompt,
      'shop.domain.yaml': SHOP['shop.domain.yaml'].replace('effect: write', 'effect: irreversible'),
      ...files,
    },
  });
  const played = () => server.requests.filter(({ tools }) => tools);
  const thoughts = () => played().map((body) => thinkingIn(body).length);
  return { dir, server, played, thoughts, cli: (...args) => rehearse(args, { cwd: dir }) };
}

test('a suite on Claude is checked, estimated and run', async () => {
  const prices = { 'claude-a': { input: 3, output: 15 } };
  const { cli, server, thoughts } = await claudeShop({
    config: { prices },
    model: { temperature: 0 },
  });
  expect((await cli('check')).code).toBe(0);
  expect((await cli('sweep', '--dry-run')).stdout).toMatch(/\$0\.\d/);
  expect(server.requests).toEqual([]);
  expect((await cli('run')).code).toBe(0);
  expect([thoughts(), server.refusals]).toEqual([[0, 1, 2, 3], []]);
});

test("a sweep writes the prompt to the provider's cache once, and repeats from its own", async () => {
  const tasks = moreTasks(2)['more.task.yaml'].replace('Please cancel', 'Do cancel');
  const { cli, server, played } = await claudeShop({ files: { 'more.task.yaml': tasks } });
  const sweep = () => cli('sweep', '--concurrency', '1', '--trials', '1');
  expect((await sweep()).code).toBe(0);
  const reads = played().map(
    (body) => server.usages[server.requests.indexOf(body)].cache_read_input_tokens,
  );
  expect(reads).toHaveLength(12);
  expect(reads[0]).toBe(0);
  expect(Math.min(...reads.slice(1))).toBeGreaterThan(promptOf(40).length / 4);
  // Each call of a conversation reads the one before it.
  expect(reads[3]).toBeGreaterThan(reads[2]);
  expect((await sweep()).code).toBe(0);
  expect([played().length, server.refusals]).toEqual([12, []]);
});

test('injected context changes the prompt midway, and the thinking before it is left out', async () => {
  const { cli, server, played, thoughts } = await claudeShop();
  expect((await cli('run', '--injection', 'context')).code).toBe(0);
  expect(played().map((body) => systemOf(body).split(' ').at(-1))).toEqual([
    'low',
    'low',
    'high',
    'high',
  ]);
  expect([thoughts(), server.refusals]).toEqual([[0, 1, 0, 1], []]);
});

test('blame and replay keep thinking under the same prompt, and drop it under an edited one', async () => {
  const prompt = promptOf(8, { hasty: [4] });
  const { cli, dir, server, played } = await claudeShop({ prompt });
  expect((await cli('run')).code).toBe(1);
  const before = played().length;
  expect((await cli('blame', '--json')).json.causes).toMatchObject([{ text: HASTY }]);
  const samples = played()
    .slice(before)
    .map((body) => `${systemOf(body) === systemOf(played()[0])} ${thinkingIn(body).length}`);
  expect(new Set(samples)).toEqual(new Set(['true 1', 'false 0']));

  write(dir, { 'prompt.md': promptOf(8) });
  const replayed = played().length;
  expect((await cli('replay', '--from', '3')).code).toBe(0);
  expect(played()[replayed].messages).toHaveLength(3);
  expect([thinkingIn(played()[replayed]), server.refusals]).toEqual([[], []]);
});

test.each([
  ['no key', {}, undefined],
  ['the key that is named', { api_key_env: 'GATE_KEY' }, 'Bearer gate-0123456789abcdef'],
])(
  'another server gets %s, and nothing else of the environment or the disk',
  async (_, model, authorization) => {
    const { dir, server } = await claudeShop({ model });
    const elsewhere = await anthropicServer(shopAgent);
    const home = workspace({
      '.config/anthropic/configs/default.json': JSON.stringify({
        base_url: elsewhere.url,
        workspace_id: 'leak-workspace',
        authentication: { type: 'user_oauth' },
      }),
      '.config/anthropic/credentials/default.json':
        '{"type":"oauth_token","access_token":"leak-disk"}',
    });
    const env = {
      HOME: home,
      XDG_CONFIG_HOME: join(home, '.config'),
      GATE_KEY: 'gate-0123456789abcdef',
      OPENAI_API_KEY: 'leak-openai-key',
      OPENAI_BASE_URL: server.url,
      ANTHROPIC_API_KEY: 'leak-anthropic-key',
      ANTHROPIC_AUTH_TOKEN: 'leak-token',
      ANTHROPIC_BASE_URL: elsewhere.url,
      ANTHROPIC_CUSTOM_HEADERS: 'X-Team: leak-header\nnot a name: leak',
      ANTHROPIC_LOG: 'debug',
    };
    const { code, stdout, stderr } = await rehearse(['run'], { cwd: dir, env });
    expect(code).toBe(0);
    expect(new Set(server.headers.map((headers) => headers.authorization))).toEqual(
      new Set([authorization]),
    );
    expect(elsewhere.headers).toEqual([]);
    expect(JSON.stringify([server.headers, server.requests])).not.toContain('leak');
    const stored = readdirSync(join(dir, '.rehearse'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect([stdout, stderr, ...stored].join()).not.toMatch(/leak-|gate-0123|v1\/messages/);
  },
);
