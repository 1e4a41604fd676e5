import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, test } from 'vitest';
import { loadSuite } from '../../../src/suite/load';
import { check, findingsIn } from '../../support/check';
import { rehearse } from '../../support/cli';
import { calls } from '../../support/model-server';
import { modelServer, playSuite } from '../../support/play';
import { CANCEL } from '../../support/shop';
import { write } from '../../support/workspace';
import { shopServer } from './shop-server.mjs';
import { httpShop, listen, logOf, program, servedShop } from './support';

const KEY = 'shop-key-0123456789';
const CANCELS = calls('cancel_order', { order_id: 'W1' });

/** A suite in which a model makes the given calls, and then says that it is done. */
async function withAgent(mcp, agent, { config, ...more } = {}) {
  const server = await modelServer({ agent: [...agent, 'Done.'] });
  const models = { agent: { name: 'm', base_url: server.url } };
  const task = { user: { script: ['Go.'] }, ...more.task };
  return { dir: servedShop(mcp, { ...more, task, config: { models, ...config } }), server };
}

async function episodeOf(...given) {
  const [episode] = await playSuite((await withAgent(...given)).dir);
  const results = episode.events.filter(({ type }) => type === 'result');
  return { ...episode, results: results.map(({ ok, output }) => [ok, output]) };
}

const verdictsOf = ({ json }) => json.episodes.map(({ verdict }) => verdict);

test('each episode gets a process of its own, so the same order can be cancelled in all', async () => {
  const dir = servedShop(program());
  expect(verdictsOf(await rehearse(['run', dir, '--trials', '2', '--json']))).toEqual([
    'passed',
    'passed',
  ]);
  const { starts, calls: made } = logOf(dir);
  expect([starts.length, made]).toEqual([3, ['cancel_order', 'cancel_order']]);
});

test('over HTTP each episode gets a session, which is ended, and only the named key', async () => {
  const { url, calls: made, requests, sessions } = await httpShop();
  const env = { SHOP_KEY: KEY, OPENAI_API_KEY: 'sk-not-for-the-shop' };
  const dir = servedShop({ url, api_key_env: 'SHOP_KEY' });
  const run = await rehearse(['run', dir, '--trials', '2', '--json'], { env });
  expect([verdictsOf(run), made.length, sessions.size]).toEqual([['passed', 'passed'], 2, 0]);
  const sent = () => [...new Set(requests.splice(0).map(({ authorization }) => authorization))];
  expect(sent()).toEqual([`Bearer ${KEY}`]);

  await rehearse(['check', servedShop({ url })], { env });
  expect(sent()).toEqual([undefined]);
});

test('effects come from annotations, on every page of the list, and can be overridden', async () => {
  const dir = servedShop(program());
  write(dir, {
    'shop.domain.yaml': JSON.stringify({ mcp: program(), tools: { echo: { effect: 'write' } } }),
  });
  const { tools, findings } = await loadSuite(dir, { trusted: true });
  expect(Object.fromEntries(tools.map(({ info }) => [info.name, info.effect]))).toMatchObject({
    get_order: 'read',
    cancel_order: 'irreversible',
    notes_add: 'write',
    purge: 'irreversible',
    echo: 'write',
    unmarked: 'irreversible',
  });
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('unmarked has no annotation of its effect'),
  ]);
});

test('results of every kind reach the agent, and a write is graded by its call', async () => {
  const { results, goalAchieved } = await episodeOf(program(), [
    CANCELS,
    CANCELS,
    calls('get_order', { order_id: 'W1' }),
    calls('label'),
    calls('refuse'),
    calls('ramble', { n: 1_000_001 }),
  ]);
  expect(results).toEqual([
    [true, { refund: 84.5 }],
    [false, 'It is not open.'],
    [true, { status: 'cancelled' }],
    [true, 'Your label:\n[image: image/png]\nPost it in 14 days.\n[Label: shop://label]'],
    [false, expect.stringContaining('Not today.')],
    [false, "The tool's result is over the limit of 1,000,000 characters."],
  ]);
  expect(goalAchieved).toBe(true);
  const extra = await episodeOf(program(), [CANCELS, calls('notes_add')]);
  expect([extra.results[1], extra.goalAchieved]).toEqual([[true, { ok: true }], false]);
});

test('a mock, or a result in the domain file, keeps a call from the server', async () => {
  const { dir } = await withAgent(program(), [CANCELS, calls('purge')], {
    task: { mocks: { cancel_order: [{ returns: 'Mocked.' }] } },
    tools: { purge: { returns: 'Declared.' } },
  });
  const [{ transcript }] = await playSuite(dir);
  expect(transcript).toEqual(expect.arrayContaining(['agent cancel_order ok', 'agent purge ok']));
  expect(logOf(dir).calls).toEqual([]);
});

test('the offline agent identifies the customer with a tool whose result it cannot know', async () => {
  const dir = servedShop(program(), { tools: { verify: { identifies: 'result.verified' } } });
  const [{ verdict }] = await playSuite(dir);
  expect([verdict, logOf(dir).calls]).toEqual(['passed', ['verify', 'cancel_order']]);
});

test('checking, estimating, blaming and the kept calls of a replay call no tool', async () => {
  const { url, calls: made } = await httpShop();
  const server = await modelServer({
    agent: [({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : CANCELS)],
  });
  const dir = servedShop(
    { url },
    {
      task: { user: { script: ['What does W1 cost?'] } },
      config: { models: { agent: { name: 'm', base_url: server.url } } },
    },
  );
  expect((await rehearse(['check', dir])).code).toBe(0);
  expect((await rehearse(['sweep', dir, '--dry-run'])).code).toBe(0);
  expect(made).toEqual([]);

  await rehearse(['run', dir]);
  expect(made.splice(0)).toEqual(['cancel_order']);
  const again = async (...args) => {
    const asked = server.requests.agent.length;
    const { stderr } = await rehearse(args, { cwd: dir });
    expect(server.requests.agent.length, stderr).toBeGreaterThan(asked);
    return stderr;
  };
  await again('blame', '--max-calls', '20');
  await again('cover', '--mutate', '--max-calls', '20');
  await again('replay', '--from', '3');
  expect(made).toEqual([]);
});

test.each([
  ['hang', 'gave no result for hang within 1 s'],
  ['break', 'The database is gone'],
])(
  'a call of %s leaves the episode ungraded, unless it has certainly failed',
  async (tool, why) => {
    const { url } = await httpShop();
    const played = (wanted) =>
      episodeOf({ url }, [calls(tool)], {
        config: { limits: { tool_timeout: 1 } },
        task: { expect: wanted },
      });
    expect(await played({ actions: [] })).toMatchObject({
      verdict: 'ungraded',
      reason: expect.stringContaining(why),
    });
    expect(await played({ never: [tool] })).toMatchObject({ verdict: 'failed' });
  },
);

test('a replay is ungraded if a fresh server refuses a call after a write that it never got', async () => {
  const agent = [calls('notes_add'), calls('cancel_order', { order_id: 'W9' }), 'Sorry.'];
  const server = await modelServer({ agent: [({ messages }) => agent[(messages.length - 2) / 2]] });
  const dir = servedShop(program(), {
    task: { user: { script: ['Go.'] } },
    tools: { cancel_order: { confirm: false } },
    config: { models: { agent: { name: 'm', base_url: server.url } } },
  });
  expect(verdictsOf(await rehearse(['run', '--json'], { cwd: dir }))).toEqual(['failed']);
  const replayed = (from) => rehearse(['replay', '--from', from, '--json'], { cwd: dir });
  expect(verdictsOf(await replayed('1'))).toEqual(['failed']);
  expect(verdictsOf(await replayed('3'))).toEqual(['ungraded']);
  expect((await rehearse(['report'], { cwd: dir })).stdout).toContain('1 kept write');
});

test('a server that speaks only the newest revision is used, over stdio and HTTP', async () => {
  const { fetch } = createMcpHandler(() => shopServer(() => {}), { legacy: 'reject' });
  const url = await listen(async (request, response) => {
    const { method, headers } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const answer = await fetch(new Request(url, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  for (const mcp of [program('--newest'), { url }])
    expect((await episodeOf(mcp, [CANCELS])).results).toEqual([[true, { refund: 84.5 }]]);
});

test.each([
  ['a wrapped text', ['paid'], { result: 'paid' }, 'paid'],
  ['JSON in a wrapped text', ['{"paid": true}'], { result: '{"paid": true}' }, { paid: true }],
  ['a wrapped number', ['4.0'], { result: 4 }, 4],
  ['a wrapped list', ['a', 'b'], { result: ['a', 'b'] }, ['a', 'b']],
  ['a map with that one key', ['{"result": [1]}'], { result: [1] }, { result: [1] }],
  ['a map beside words', ['Done.'], { result: 'ok' }, { result: 'ok' }],
  ['a long id', ['{"id": 9007199254740993}'], { id: 2 ** 53 }, { id: '9007199254740993' }],
])('%s reaches the agent as the tool returned it', async (_, texts, structuredContent, output) => {
  const content = texts.map((text) => ({ type: 'text', text }));
  const asked = calls('answer', { json: JSON.stringify({ content, structuredContent }) });
  expect((await episodeOf(await httpShop().then(({ url }) => ({ url })), [asked])).results).toEqual(
    [[true, output]],
  );
});

describe('a server that', () => {
  const node = (code) => ({ command: process.execPath, args: ['-e', code] });
  const answering = (status, body) => async () => ({
    url: await listen((_, response) => response.writeHead(status).end(body)),
  });

  test.each([
    ['is missing', () => ({ command: 'no-such-shop' }), 'there is no such program'],
    [
      'throws at once',
      () => node('throw new Error("No database")'),
      'ended with exit code 1: Error: No database',
    ],
    [
      'prints only junk',
      () => ({ command: 'sh', args: ['-c', 'echo Usage: shop; sleep 50'], start_timeout: 2 }),
      'gave no answer within 2 s (start_timeout). It printed what is no MCP message: Usage: shop',
    ],
    [
      'lacks its variable',
      () => ({ ...program(), pass_env: ['UNSET_SHOP_KEY'] }),
      'needs the variable UNSET_SHOP_KEY',
    ],
    ['wants a key', answering(401, 'Who are you?'), 'answered 401. Name the variable'],
    ['is not at that path', answering(404, 'Not here'), '404'],
    ['is a web page', answering(200, '<html>'), 'cannot be used'],
  ])('%s is a finding at its place', async (_, mcp, words) => {
    expect(await findingsIn(servedShop(await mcp()))).toMatchObject([
      { file: 'shop.domain.yaml', line: 2, rule: 'mcp', message: expect.stringContaining(words) },
    ]);
  });

  test('sends the client on to another server is not followed', async () => {
    const other = await httpShop();
    const url = await listen((_, response) =>
      response.writeHead(307, { location: other.url }).end(),
    );
    expect(await findingsIn(servedShop({ url }))).toMatchObject([{ severity: 'error' }]);
    expect(other.requests).toEqual([]);
  });

  test('prints a banner works, with a warning', async () => {
    expect(await findingsIn(servedShop(program('--banner')))).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('Shop server is up!') },
    ]);
  });

  test.each([
    ['crashes', program, calls('crash'), 'exit code 7: Error: the disk is gone'],
    ['floods its pipe', program, calls('ramble', { n: 17 * 2 ** 20 }), 'over 16 MB'],
    ['floods its reply', httpShop, calls('ramble', { n: 17 * 2 ** 20 }), 'over 16 MB'],
  ])('%s in a call leaves the episode ungraded', async (_, start, call, words) => {
    const { url, command, args } = await start();
    const { verdict, events } = await episodeOf({ url, command, args }, [call]);
    expect([verdict, events.at(-2).finding]).toMatchObject([
      'ungraded',
      { file: 'shop.domain.yaml', line: 2, message: expect.stringContaining(words) },
    ]);
  });
});

test('a program gets only the variables that are named, and its key goes no further', async () => {
  const mcp = { ...program(), env: { MODE: 'test' }, pass_env: ['SHOP_KEY'] };
  const { dir, server } = await withAgent(mcp, [calls('echo')]);
  const env = { SHOP_KEY: KEY, OPENAI_API_KEY: 'sk-not-for-the-shop', OTHER_KEY: 'nor-is-this' };
  const { stdout } = await rehearse(['run', dir, '--transcript'], { env });
  const { variables } = logOf(dir).starts.at(-1);
  expect(variables.filter((name) => /KEY|MODE/.test(name)).sort()).toEqual(['MODE', 'SHOP_KEY']);

  const runs = join(dir, '.rehearse/runs');
  const stored = readdirSync(runs).map((name) => readFileSync(join(runs, name), 'utf8'));
  for (const told of [stdout, stored.join(), JSON.stringify(server.requests)]) {
    expect(told).toContain('I have [SHOP_KEY]');
    expect(told).not.toContain(KEY);
  }
});

test("OpenAI's key cannot be named for a server", () =>
  check({
    'shop.domain.yaml': `
      mcp:
        - { url: "http://127.0.0.1/mcp", api_key_env: OPENAI_API_KEY }
                                                      ^^^^^^^^^^^^^^ error: never goes to an MCP server
        - { command: shop, pass_env: [OPENAI_API_KEY] }
                                      ^^^^^^^^^^^^^^ error: never goes to an MCP server
    `,
  }));

test('two servers may not share a name, and "only" settles it', async () => {
  const [{ url }, other] = [await httpShop(), await httpShop()];
  const first = { url, only: ['get_order', 'unmarked'] };
  expect(
    await findingsIn(servedShop([first, { url: other.url, only: ['cancel_order', 'get_order'] }])),
  ).toMatchObject([{ message: expect.stringContaining('Two tools are called get_order') }]);

  await playSuite(servedShop([first, { url: other.url, only: ['cancel_order'] }]));
  expect(other.calls).toEqual(['cancel_order']);
});

test("set-up cannot call a server's tool", async () => {
  const { url } = await httpShop();
  const task = { setup: [{ call: CANCEL.tool, args: CANCEL.args }] };
  expect(await findingsIn(servedShop({ url }, { task }))).toMatchObject([
    { file: 'a.task.yaml', message: expect.stringContaining('set-up never calls') },
  ]);
});

test('a long integer reaches the server with its digits, and as a number only where it is one', async () => {
  const { url, bodies } = await httpShop();
  const written = '{"id":9007199254740993,"code":"9007199254740995"}';
  await episodeOf({ url }, [calls('track', written)]);
  expect(bodies.join()).toContain(written);
});
