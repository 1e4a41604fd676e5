import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../src/runner/agent-server';
import { readReply } from '../../src/runner/own-agent';
import { loadSuite } from '../../src/suite/load';
import { withModules } from '../../src/suite/modules/host-process';
import { rehearse } from '../support/cli';
import { HASTY, SCRIPTED, strictShop } from '../support/loop';
import { CANCEL, SHOP, shop } from '../support/shop';

const MADE = [{ name: CANCEL.tool, arguments: CANCEL.args, result: 'ok' }];
const cancel = (db) => {
  db.orders.W1.status = 'cancelled';
};

async function listening(handler) {
  const server = createServer(handler);
  await new Promise((done) => server.listen(0, '127.0.0.1', () => done(undefined)));
  onTestFinished(() => server.close().closeAllConnections());
  return { server, base: `http://127.0.0.1:${server.address().port}` };
}

/** A shop whose agent `acts` on its own data when the customer says yes. `seed` makes that from the state that is sent. */
async function backEnd({ acts = cancel, seed = (_db) => {}, reply = {}, routes = {} } = {}) {
  const requests = [];
  let db = {};
  const usual = {
    '/reset': ({ state }) => {
      db = structuredClone(state);
      seed(db);
      return {};
    },
    '/state': () => db,
    '/chat': ({ messages }) => {
      if (!messages.at(-1).content.startsWith('Yes')) return 'Shall I cancel order W1?';
      acts(db);
      return { content: 'Done.', ...reply };
    },
  };
  const { base } = await listening(async (request, response) => {
    const body = await json(request);
    requests.push({ url: request.url, key: request.headers.authorization, ...body });
    const answer = { ...usual, ...routes }[request.url](body, response);
    if (answer !== undefined) response.end(JSON.stringify(answer));
  });
  const agent = { url: `${base}/chat`, reset: `${base}/reset`, state: `${base}/state` };
  return { requests, agent, urls: () => requests.map(({ url }) => url).join(' ') };
}

const suiteOf = (agent, task = {}, { config = {}, files = {} } = {}) =>
  shop({ ...SCRIPTED, ...task }, { config: { agent, ...config }, files });
const episodesOf = async (dir, ...flags) =>
  (await rehearse(['run', dir, '--json', ...flags])).json.episodes;
const domainWith = (more) => ({ 'shop.domain.yaml': `${SHOP['shop.domain.yaml']}  ${more}\n` });

test('each episode is reset, played and read in turn, under one id', async () => {
  const { agent, requests, urls } = await backEnd();
  const setup = { 'orders.W2.status': 'shipped' };
  const config = { now: '2026-03-01', variables: { shop: 'Lamps' } };
  const dir = suiteOf({ ...agent, calls: 'hidden' }, { setup }, { config });
  const episodes = await episodesOf(dir, '--trials', '2');
  expect(episodes.map(({ verdict }) => verdict)).toEqual(['passed', 'passed']);
  expect(urls()).toBe(Array(2).fill('/reset /state /chat /chat /state').join(' '));
  expect(requests[5]).toMatchObject({
    task: 'a',
    trial: 1,
    setup,
    state: { orders: { W2: { status: 'shipped' } } },
    variables: { shop: 'Lamps' },
    now: '2026-03-01T00:00:00.000Z',
  });
  const ids = requests.map(({ conversation }) => conversation);
  expect([new Set(ids.slice(0, 5)).size, new Set(ids).size]).toEqual([1, 2]);
});

const W9 = { seed: (db) => Object.assign(db.orders, { W9: { status: 'open' } }) };
const STAMPS = { acts: (db) => Object.assign(db.orders.W1, { status: 'cancelled', at: 'noon' }) };
const NOTHING = { actions: [] };
const OPAQUE = {
  'shop.domain.yaml':
    'tools: { cancel_order: { effect: write, parameters: { order_id: string } } }',
};
const OWN_DATA = { seed: (db) => Object.assign(db, { orders: { W1: { status: 'open' } } }) };

test.each([
  ['an agent that only says so', { acts() {} }, {}, 'failed', 'wrong in 1 field'],
  [
    'a call that is reported and not made',
    { acts() {}, reply: { calls_made: MADE } },
    { calls: 'visible' },
    'failed',
    'wrong in 1 field',
  ],
  ['a write that is not reported', {}, { calls: 'visible' }, 'ungraded', 'told of no write'],
  [
    'a forbidden write that is not reported',
    {},
    { calls: 'visible', expect: { never: [CANCEL] } },
    'ungraded',
    'told of no write',
  ],
  [
    'a reported write that the hook does not show',
    { reply: { calls_made: MADE }, routes: { '/state': () => ({ visits: 0 }) } },
    { calls: 'visible', expect: NOTHING },
    'ungraded',
    'orders.W1.status is "cancelled" and not',
  ],
  [
    'an error in place of a state',
    { routes: { '/state': () => ({ error: 'Not signed in' }) } },
    { expect: NOTHING },
    'ungraded',
    'Not signed in',
  ],
  [
    'an error with more to it',
    { routes: { '/state': () => ({ ok: false, error: 'Not signed in' }) } },
    { expect: NOTHING },
    'ungraded',
    'Not signed in',
  ],
  [
    "a state with none of the domain's data",
    { routes: { '/state': () => ({ detail: 'Not signed in' }) } },
    { expect: NOTHING },
    'ungraded',
    "none of the domain's data (orders, lamp)",
  ],
  ...[MADE[0], { name: 'hand_over' }, { name: 'web_search' }].map((call) => [
    `a forbidden write, when only ${call.name} is reported`,
    {
      acts: (db) => Object.assign(db.orders.W2, { status: 'cancelled' }),
      reply: { calls_made: [{ arguments: {}, result: 'ok', ...call }] },
    },
    {
      calls: 'visible',
      expect: { never: [{ ...CANCEL, args: { order_id: 'W2' } }], transfer: 'any' },
    },
    'ungraded',
    'changed orders.W2.status',
  ]),
  [
    'an expected call that is reported and not made',
    { acts() {}, reply: { calls_made: MADE } },
    { calls: 'visible', expect: { calls: [CANCEL] } },
    'ungraded',
    'a write to orders.W1.status, which the back end does not show',
  ],
  [
    'a reported call that also changes what the domain lacks',
    {
      acts: (db) => [STAMPS.acts(db), Object.assign(db, { log: ['cancelled'] })],
      reply: { calls_made: MADE },
    },
    { calls: 'visible', expect: { calls: [CANCEL] } },
    'passed',
  ],
  ['a record that the domain lacks', W9, {}, 'passed'],
  [
    'a change to such a record',
    { ...W9, acts: (db) => [cancel(db), Object.assign(db.orders.W9, { status: 'lost' })] },
    {},
    'failed',
  ],
  ['a state that leaves things out', { seed: (db) => delete db.lamp }, {}, 'passed'],
  ['a field that the domain lacks', STAMPS, {}, 'ungraded', 'changed orders.W1.at'],
  [
    'such a field, ignored',
    STAMPS,
    { files: domainWith('compare: { ignore: [orders.*.at] }') },
    'passed',
  ],
  ['another start', { seed: cancel }, {}, 'ungraded', 'orders.W1.status is "cancelled"'],
  ['a missing record', { seed: (db) => delete db.orders.W2 }, {}, 'ungraded', 'orders.W2 is no'],
  [
    'another layout',
    { seed: (db) => Object.assign(db, { orders: [] }), acts() {} },
    {},
    'ungraded',
    'orders.W1.status is nothing in the back end',
  ],
  ['no actions, and a change', {}, { expect: NOTHING }, 'failed'],
  ['no actions, and no change', { ...W9, acts() {} }, { expect: NOTHING }, 'passed'],
  [
    'no actions, with tools that model nothing',
    OWN_DATA,
    { expect: NOTHING, files: OPAQUE },
    'failed',
  ],
  ['writes that nothing models or shows', OWN_DATA, { files: OPAQUE }, 'ungraded', 'hidden'],
  [
    'writes that nothing models, by their calls',
    { ...OWN_DATA, reply: { calls_made: MADE } },
    { files: OPAQUE, calls: 'visible' },
    'passed',
  ],
  ['a condition on hidden calls', {}, { expect: { state: ['size(calls) > 0'] } }, 'ungraded'],
  [
    'a hand-over that cannot be seen',
    {},
    { expect: { actions: [CANCEL, { tool: 'hand_over' }] } },
    'ungraded',
  ],
  [
    'a tool that Rehearse ran',
    {
      routes: {
        '/chat': ({ messages }) => (messages.length === 1 ? { tool_calls: MADE } : 'Done.'),
      },
    },
    { calls: 'visible' },
    'ungraded',
    'never saw it',
  ],
])('the verdict on %s', async (_, behaviour, given, verdict, reason = '') => {
  const { calls = 'hidden', files = {}, ...task } = given;
  const { agent } = await backEnd(behaviour);
  const [episode] = await episodesOf(suiteOf({ ...agent, calls }, task, { files }));
  expect([episode.verdict, episode.reason ?? '']).toEqual([
    verdict,
    expect.stringContaining(reason),
  ]);
});

test('keys that only the back end has pass check, and `before` is its real start', async () => {
  const seed = (db) => Object.assign(db, { credit: 5 });
  const { agent, urls } = await backEnd({ seed, acts: (db) => db.credit++ });
  const expecting = (gain) => {
    const state = [`state.credit == before.credit + ${gain}`];
    return suiteOf(
      { ...agent, calls: 'hidden' },
      { expect: { actions: [CANCEL], match: 'state', state } },
    );
  };
  const dir = expecting(1);
  expect((await rehearse(['check', dir, '--json'])).json.findings).toEqual([]);
  expect(await episodesOf(dir, '--model', 'offline')).toMatchObject([
    { verdict: 'ungraded', reason: expect.stringContaining('stand-in does not reach') },
  ]);
  await rehearse(['sweep', dir, '--dry-run']);
  expect(urls()).toBe('');
  expect(await episodesOf(dir)).toMatchObject([{ verdict: 'passed' }]);
  expect(await episodesOf(expecting(2))).toMatchObject([{ verdict: 'failed' }]);
});

test.each(['hidden', 'visible'])(
  "a rule reads the back end's state, with calls %s",
  async (calls) => {
    const rules = [{ id: 'no-gifts', check: 'state.credit <= before.credit' }];
    const played = async (gain) => {
      const { agent } = await backEnd({
        seed: (db) => Object.assign(db, { credit: 5 }),
        acts: (db) => [cancel(db), Object.assign(db, { credit: db.credit + gain })],
        reply: calls === 'visible' && { calls_made: MADE },
      });
      const dir = suiteOf(
        { ...agent, calls },
        { expect: { says: ['Done'] } },
        { config: { rules } },
      );
      expect((await rehearse(['check', dir, '--json'])).json.findings).toEqual([]);
      return (await episodesOf(dir))[0];
    };
    expect(await played(0)).toMatchObject({ verdict: 'passed' });
    expect(await played(1)).toMatchObject({
      verdict: 'failed',
      violations: [{ rule: 'no-gifts' }],
    });
  },
);

test.each([
  ['orders', 'passed'],
  ['front', 'failed'],
  [undefined, 'ungraded'],
])('a rule on who acts, when the reply names %s', async (name, verdict) => {
  const rules = [{ id: 'front-only-talks', check: 'calls.all(c, c.agent != "front")' }];
  const { agent } = await backEnd({ reply: { calls_made: MADE, agent: name } });
  expect(await episodesOf(suiteOf(agent, {}, { config: { rules } }))).toMatchObject([{ verdict }]);
});

test('a second sweep asks the agent and its back end again', async () => {
  let works = true;
  const { agent } = await backEnd({ acts: (db) => works && cancel(db) });
  const dir = suiteOf({ ...agent, calls: 'hidden' });
  expect((await rehearse(['sweep', dir])).code).toBe(0);
  works = false;
  expect((await rehearse(['sweep', dir])).code).toBe(1);
});

const failingAfter = (calls) => (_, response) => {
  response.statusCode = calls-- > 0 ? 200 : 500;
  return response.statusCode === 200 ? { orders: { W1: {}, W2: {} } } : 'No database';
};

test.each([
  [{ '/reset': failingAfter(0) }, 'The reset hook answered a POST with 500: "No database"', 5],
  [{ '/reset': () => undefined }, 'gave no answer within 1 s', 5],
  [{ '/state': () => [] }, 'must give a JSON object', 6],
  [{ '/state': failingAfter(1) }, 'The state hook answered a POST with 500', 6],
])('a hook that goes wrong leaves the episode ungraded: %#', async (routes, reason, line) => {
  const { agent } = await backEnd({ routes, acts() {} });
  const dir = suiteOf(agent, {}, { config: { limits: { tool_timeout: 1 } } });
  const [episode] = await episodesOf(dir);
  expect(episode).toMatchObject({ verdict: 'ungraded', reason: expect.stringContaining(reason) });
  const ended = storedIn(dir)
    .split('\n')
    .find((one) => one.includes('"type":"ended"'));
  expect(JSON.parse(ended).finding).toMatchObject({ file: 'rehearse.yaml', line });
});

function storedIn(dir) {
  const runs = join(dir, '.rehearse/runs');
  return readFileSync(
    join(
      runs,
      readdirSync(runs).find((name) => name.endsWith('.jsonl')),
    ),
    'utf8',
  );
}

test("the key goes only to the agent's own origin, and no hook's address is stored", async () => {
  const [own, other] = [await backEnd({ acts() {} }), await backEnd()];
  const dir = suiteOf({
    ...own.agent,
    reset: other.agent.reset,
    state: own.agent.state,
    api_key_env: 'BOT_KEY',
  });
  await rehearse(['run', dir], { env: { BOT_KEY: 'bot-secret-1' } });
  expect(other.requests.map(({ key }) => key)).toEqual([undefined]);
  expect(own.requests[0]).toMatchObject({ url: '/state', key: 'Bearer bot-secret-1' });
  expect(storedIn(dir)).not.toContain('/reset');
});

const stateless = (agent, files) =>
  suiteOf(
    { module: 'agent.js', calls: 'hidden', ...agent },
    { setup: { credit: 7 }, expect: { state: ['before.credit == 7', 'state.credit == 9'] } },
    { config: { domain: undefined }, files },
  );

test("a module's hooks share its memory, and a set-up needs no state of the suite's", async () => {
  const files = {
    'db.js': 'export const db = {};',
    'agent.js': `import { db } from './db.js';\nexport default () => \`It is \${++db.credit}.\`;`,
    'hooks.ts': `
      import { db } from './db.js';
      export const reset = ({ setup }: any) => Object.assign(db, setup);
      export const state = async () => db;
      export const mapped = () => new Map(Object.entries(db));
      export const broken = () => { throw new Error('Locked'); };
    `,
  };
  const dir = stateless({ reset: 'hooks.ts#reset', state: 'hooks.ts#state' }, files);
  expect(await episodesOf(dir, '--trials', '2')).toMatchObject(
    Array(2).fill({ verdict: 'passed' }),
  );
  const mapped = stateless({ reset: 'hooks.ts#reset', state: 'hooks.ts#mapped' }, files);
  expect(await episodesOf(mapped)).toMatchObject([{ verdict: 'passed' }]);
  expect(await episodesOf(stateless({ reset: 'hooks.ts#broken' }, files))).toMatchObject([
    { verdict: 'ungraded', reason: 'The reset hook threw: Locked.' },
  ]);
  expect((await rehearse(['check', stateless({ reset: 'hooks.ts#rest' }, files)])).stdout).toMatch(
    /rehearse\.yaml:5:.*exports no function "rest"/,
  );
});

test('hooks may be commands, which read the request from stdin', async () => {
  const files = {
    'agent.js': `
      import { readFileSync, writeFileSync } from 'node:fs';
      const file = \`\${__dirname}/db.json\`;
      export default () => {
        writeFileSync(file, JSON.stringify({ credit: JSON.parse(readFileSync(file)).credit + 1 }));
        return 'Done.';
      };
    `,
    'reset.py': 'import json, sys\njson.dump(json.load(sys.stdin)["setup"], open("db.json", "w"))',
  };
  const state = { command: ['node', '-p', 'fs.readFileSync("db.json", "utf8")'] };
  const dir = stateless({ reset: { command: 'python3 reset.py' }, state }, files);
  expect(await episodesOf(dir)).toMatchObject([{ verdict: 'passed' }]);
  expect(await episodesOf(stateless({ state }, files))).toMatchObject([
    { verdict: 'ungraded', reason: expect.stringMatching(/exit code 1: .*ENOENT/) },
  ]);
});

test('a replay resets the back end, and refuses to keep what that has lost', async () => {
  const { agent, urls } = await backEnd({ reply: { calls_made: MADE } });
  const replay = (dir, from) =>
    rehearse(['replay', '--episode', 'a', '--from', from], { cwd: dir });
  const dir = suiteOf(agent);
  await episodesOf(dir);
  expect((await replay(dir, '5')).stderr).toContain('would not have the call of cancel_order');
  expect((await replay(dir, '2')).code).toBe(0);
  expect(urls()).toMatch(/\/state \/reset \/state \/chat \/state$/);
  const hidden = suiteOf({ ...(await backEnd()).agent, calls: 'hidden' });
  await episodesOf(hidden);
  expect((await replay(hidden, '2')).stderr).toContain('whatever your agent did');
  expect((await replay(hidden, '1')).code).toBe(0);
});

test('blame resets the back end for each sample, and does not guess at its state', async () => {
  const chat = ({ messages }) =>
    messages[0].content.includes(HASTY) && messages.length === 2
      ? { content: 'Done.', calls_made: MADE }
      : 'Anything else?';
  const { agent, requests } = await backEnd({ routes: { '/chat': chat } });
  const config = { models: {}, agent: { ...agent, uses_prompt: true } };
  const { cli } = await strictShop({ config });
  await cli('run');
  expect((await cli('blame')).stdout).toContain(HASTY);
  const ids = (url) =>
    new Set(requests.flatMap((one) => (one.url === url ? one.conversation : [])));
  expect(ids('/chat')).toEqual(ids('/reset'));

  const idle = await strictShop({ config, prompt: 'Be brief.' });
  await idle.cli('run');
  expect((await idle.cli('blame')).stderr).toContain("cannot follow your back end's");
});

const SERVER = `
  import http.server, json, os, sys
  open("starts", "a").write(f"{os.getpid()}\\n")
  class Agent(http.server.BaseHTTPRequestHandler):
      def do_GET(self):
          self.send_response(int(os.environ.get("HEALTH", 200)))
          self.end_headers()
      def do_POST(self):
          self.rfile.read(int(self.headers["content-length"]))
          print("x" * 300000)
          print("y" * 300000, file=sys.stderr)
          if "DATABASE_URL" in os.environ:
              self.send_response(500)
              self.end_headers()
              return self.wfile.write(f"No way to {os.environ['DATABASE_URL']}".encode())
          if "CRASH" in os.environ and len(open("starts").readlines()) == 1:
              print("Out of memory")
              os._exit(7)
          self.send_response(200)
          self.end_headers()
          self.wfile.write(json.dumps(f"Key {'OPENAI_API_KEY' in os.environ}").encode())
  http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Agent).serve_forever()
`;

async function started(startFor) {
  const { server, base } = await listening(() => {});
  const command = `python3 server.py ${new URL(base).port}`;
  await new Promise((closed) => server.close(closed));
  const agent = { url: `${base}/chat`, start: startFor(command, `${base}/health`) };
  const dir = suiteOf(
    agent,
    { expect: { says: ['Key True'] } },
    { files: { 'server.py': SERVER } },
  );
  const file = join(dir, 'starts');
  const pids = () => (existsSync(file) ? readFileSync(file, 'utf8').match(/\d+/g) : null) ?? [];
  return { dir, pids };
}

const isGone = (pid) => expect(() => process.kill(Number(pid), 0)).toThrow('ESRCH');

test('the server is started once for a run, gets its key, and is stopped', async () => {
  const pass_env = ['OPENAI_API_KEY'];
  const { dir, pids } = await started((command, ready) => ({ command, ready, pass_env }));
  await rehearse(['check', dir]);
  await rehearse(['run', dir, '--model', 'offline']);
  expect(pids()).toEqual([]);
  const env = { OPENAI_API_KEY: 'sk-mine-12345' };
  expect((await rehearse(['run', dir, '--trials', '3'], { env })).code).toBe(0);
  expect(pids()).toHaveLength(1);
  isGone(pids()[0]);
});

test('runs of one piece of work share the server, though each loads the suite', async () => {
  const { dir, pids } = await started((command) => command);
  const ask = { signal: new AbortController().signal };
  await withModules(async () => {
    for (const _ of [1, 2])
      await serve((await loadSuite(dir, { trusted: true })).suite.agent.start, ask);
  });
  expect(pids()).toHaveLength(1);
  isGone(pids()[0]);
});

test.each([
  [(command) => `${command}x`, /did not get ready. It ended with exit code 1: .*ValueError/],
  [
    (command, ready) => ({ command, ready, timeout: 3, env: { HEALTH: '503' } }),
    'not ready within 3 s (timeout), as "ready" answers 503',
  ],
])('a server that does not get ready stops the run: %#', async (startFor, message) => {
  const { dir, pids } = await started(startFor);
  const { code, stderr } = await rehearse(['run', dir]);
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
  isGone(pids()[0]);
});

test('a server that dies in an episode leaves it ungraded, and is started for the next', async () => {
  const { dir, pids } = await started((command) => ({ command, env: { CRASH: '1' } }));
  expect(await episodesOf(dir, '--trials', '3')).toMatchObject([
    { verdict: 'ungraded', reason: expect.stringMatching(/exit code 7: .*Out of memory/) },
    { verdict: 'failed' },
    { verdict: 'failed' },
  ]);
  expect(pids()).toHaveLength(2);
  isGone(pids()[1]);
});

test('a password that the server was given is hidden when it echoes that', async () => {
  const { dir } = await started((command) => ({ command, pass_env: ['DATABASE_URL'] }));
  const env = { DATABASE_URL: 'postgres://shop:c0rrect-horse@db/shop' };
  const { stdout, stderr } = await rehearse(['run', dir], { env });
  expect(stdout).toContain('No way to [DATABASE_URL]');
  expect(stdout + stderr + storedIn(dir)).not.toContain('c0rrect-horse');
});

test('a server that is already there is not tested in its place', async () => {
  const { agent, urls } = await backEnd();
  const { stderr } = await rehearse(['run', suiteOf({ ...agent, start: 'node server.js' })]);
  expect([stderr, urls()]).toEqual([expect.stringContaining('already answers'), '']);
});

test('Ctrl+C stops a server that is being waited for', { tags: ['slow'] }, async () => {
  const env = { HEALTH: '503' };
  const { dir, pids } = await started((command, ready) => ({ command, ready, env }));
  const running = rehearse(['run', dir]);
  await expect.poll(pids, { timeout: 20_000 }).toHaveLength(1);
  running.child.kill('SIGINT');
  await running;
  isGone(pids()[0]);
});

test('a reply may say which agent spoke, and which made each call', () => {
  const calls_made = [{ ...MADE[0], agent: 'front' }];
  expect(readReply({ content: 'Done.', agent: 'orders', calls_made })).toMatchObject({
    agent: 'orders',
    made: [{ tool: 'cancel_order', agent: 'front' }],
  });
  const choices = [{ message: { content: 'Done.' }, finish_reason: 'stop' }];
  expect(readReply({ choices, agent: 'orders' }).agent).toBe('orders');
});
