import { expect, test } from 'vitest';
import { readReply } from '../../src/runner/own-agent';
import { backEnd, cancel, episodesOf, storedIn, suiteOf } from '../support/back-end';
import { rehearse } from '../support/cli';
import { HASTY, strictShop } from '../support/loop';
import { CANCEL, SHOP } from '../support/shop';

const MADE = [{ name: CANCEL.tool, arguments: CANCEL.args, result: 'ok' }];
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

test('a reply may say which agent spoke, and which made each call', () => {
  const calls_made = [{ ...MADE[0], agent: 'front' }];
  expect(readReply({ content: 'Done.', agent: 'orders', calls_made })).toMatchObject({
    agent: 'orders',
    made: [{ tool: 'cancel_order', agent: 'front' }],
  });
  const choices = [{ message: { content: 'Done.' }, finish_reason: 'stop' }];
  expect(readReply({ choices, agent: 'orders' }).agent).toBe('orders');
});
