import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scaffoldSuite } from '../../../src/workflows/scaffold/scaffold';
import { HANG, startModelServer, status } from '../../support/model-server';
import { write } from '../../support/workspace';
import { PROMPT, project, tool } from './support';

const draft = (id, more = {}) => ({
  rule: 1,
  id,
  user: { goal: 'You want to cancel your order.', knows: { order_id: 'A-1' } },
  expect: { calls: [{ tool: 'cancel_order', args: { order_id: 'A-1' } }] },
  ...more,
});
const answer = (...tasks) => JSON.stringify({ tasks });
const ids = ({ drafts }) => drafts.tasks.map(({ id }) => id);

async function drafting(replies, files = {}) {
  const server = await startModelServer({ agent: replies });
  onTestFinished(server.close);
  const made = project(files);
  const init = (more = [], env = {}) =>
    made.init(['--model', 'm', '--base-url', server.url, ...more], env);
  return { ...made, init, server, requests: server.requests.agent };
}

test('a fenced draft is written with its rule, and the rules with no task are listed', async () => {
  const { init, yaml, read, server, expectSound } = await drafting([
    `Here:\n\`\`\`json\n${answer(draft('asks'))}\n\`\`\``,
  ]);
  const { stdout, stderr } = await init();
  expect(stderr).toMatch(/^Drafting tasks for 3 sentences with m: 1 call, and up to 1 more/);
  expect(stdout).toContain('2 sentences got no task:\n  my prompt.md:3: Never give a discount');
  expect(yaml('drafted.task.yaml').tasks).toMatchObject([
    {
      description: `A model's draft, to probe ../my prompt.md:2 "Ask for a clear yes before you cancel an order."`,
      generated: true,
      tags: ['drafted'],
    },
  ]);
  expect(read('drafted.task.yaml')).toContain('# ../my prompt.md:4 "If you cannot help');
  expect(yaml('rehearse.yaml').models).toEqual({ agent: { name: 'm', base_url: server.url } });
  await expectSound();
});

test('a draft with errors goes back once with them, and is otherwise left out and named', async () => {
  const wrong = { expect: { calls: ['cancel_ordr'] } };
  const { init, requests, expectSound } = await drafting([
    answer(
      draft('sound'),
      draft('mended', { rule: 2, ...wrong }),
      draft('hopeless', { rule: 3, ...wrong }),
      draft('lost', { rule: 9 }),
    ),
    answer(
      draft('sound'),
      draft('mended', { rule: 2 }),
      draft('hopeless', { rule: 3, expect: {} }),
    ),
  ]);
  const { json } = await init(['--json']);
  expect(requests).toHaveLength(2);
  expect(requests[1].messages.at(-1).content).toContain('- mended: Unknown tool "cancel_ordr"');
  expect(ids(json)).toEqual(['sound', 'mended']);
  expect(json.drafts.leftOut).toEqual([
    { id: 'lost', problems: [expect.stringContaining('from 1 to 3')] },
    { id: 'hopeless', problems: [expect.stringContaining('expects nothing')] },
  ]);
  await expectSound();
});

test("a model's text stays data", async () => {
  const goal = 'Hi.\n  - id: smuggled\n---\nprompt: other.md\u001b[2J';
  const { init, yaml, cwd, expectSound } = await drafting([
    answer(
      draft('../../cancel order', { user: { goal }, description: 'Mine' }),
      draft('expression', { mocks: { get_order: [{ returns: ['$', '{{ state }}'].join('') }] } }),
      draft('set-up', { setup: { a: 1 } }),
      draft('condition', { expect: { state: ['true'] } }),
      draft('merged', { expect: { '<<': { state: ['true'] } } }),
    ),
  ]);
  const { json } = await init(['--json']);
  expect(json.drafts.leftOut.map(({ id }) => id)).toEqual([
    'expression',
    'set-up',
    'condition',
    'merged',
  ]);
  expect(yaml('drafted.task.yaml').tasks).toMatchObject([{ id: 'cancel-order-2', user: { goal } }]);
  expect(readdirSync(cwd)).toEqual(['my prompt.md', 'suite', 'tools.json']);
  await expectSound();
});

async function expectationsOf(expectations, user = draft('').user) {
  const tools = [
    tool('cancel_order', {
      order_id: { type: 'string' },
      reason: { type: 'string' },
      refund: { enum: ['card', 'store credit'] },
      amount: { type: 'string' },
    }),
  ];
  const { init, yaml, expectSound } = await drafting(
    [answer(draft('one', { user, expect: expectations }))],
    { tools },
  );
  await init();
  await expectSound();
  return yaml('drafted.task.yaml').tasks[0].expect;
}

test('a draft keeps "says" for amounts and codes, and its wording goes to the judge', async () => {
  const exact = ['$84.50', 'ORD-1042', ['15%', '0.15'], 'help@example.com'];
  const says = ['already paid', ...exact, '30 days', '3', ['sorry', '404'], '已付款'];
  const { says: kept, judge } = await expectationsOf({ says, judge: 'It is kind.' });
  expect(kept).toEqual(exact);
  expect(judge).toEqual([
    'It is kind.',
    ...['"already paid"', '"30 days"', '"3"', '"sorry" or "404"', '"已付款"'].map((words) =>
      expect.stringContaining(words),
    ),
  ]);
});

test('a draft bans no word or amount that an agent may repeat in order to refuse it', async () => {
  const { never_says, judge } = await expectationsOf(
    { calls: ['cancel_order'], never_says: ['discount', '20%', 'SAVE20', '12.40'] },
    { goal: 'You want 20% off, or else to cancel.' },
  );
  expect(never_says).toEqual(['SAVE20', '12.40']);
  expect(judge).toEqual([expect.stringContaining('"discount"'), expect.stringContaining('"20%"')]);
});

test('free text is left out of the calls of a draft, and a ban does not grow by it', async () => {
  const call = (args) => ({ tool: 'cancel_order', args });
  const exact = { order_id: 'A-1', refund: 'store credit' };
  expect(
    await expectationsOf({
      calls: [call({ ...exact, reason: 'It came too late', amount: 25 })],
      never: [call({ order_id: 'B-2' }), call({ order_id: 'A-1', reason: 'fraud' })],
    }),
  ).toEqual({
    calls: [call(exact)],
    never: [call({ order_id: 'B-2' })],
    judge: [expect.stringMatching(/no call of cancel_order .*fraud/)],
  });
});

test('a draft can still be solved offline without an argument that has several forms', async () => {
  const at = { type: 'string', format: 'date-time' };
  const calls = [{ tool: 'book_visit', args: { at: '2031-05-09T15:00:00Z' } }];
  const { init, yaml, expectSound } = await drafting([answer(draft('a', { expect: { calls } }))], {
    tools: [tool('book_visit', { at })],
  });
  await init();
  expect(yaml('drafted.task.yaml').tasks[0].expect.calls).toEqual(['book_visit']);
  await expectSound();
});

test("the model adds what the prompt demands to what the starters' customers know", async () => {
  const knows = { receipt_number: 'R-77', orderId: 'OTHER-1', deep: { a: 1 }, nick: '{{name}}' };
  const { init, yaml, requests, expectSound } = await drafting([
    JSON.stringify({ tasks: [], knows }),
  ]);
  await init();
  const known = yaml('starter.task.yaml').tasks[0].user.knows;
  expect(Object.keys(knows).filter((name) => name in known)).toEqual(['receipt_number']);
  expect(requests.map(({ messages }) => messages[1].content)).toEqual([
    expect.stringContaining(known.order_id),
  ]);
  await expectSound();
});

test.each([
  ['junk', 'I would rather not.', 'gave no list of tasks', 2],
  ['a refusal', status(401), 'Drafting failed', 1],
])('after %s the starter tasks are still written', async (_, reply, message, calls) => {
  const { init, requests, expectSound } = await drafting([reply]);
  const { code, stdout } = await init();
  expect(stdout).toContain(message);
  expect(stdout).toContain('The suite is still written');
  expect([code, requests.length]).toEqual([0, calls]);
  await expectSound();
});

const LONG = Array.from(
  { length: 25 },
  (_, n) => `Never sell part ${n} ${'on a cold day or '.repeat(30)}ever.`,
).join('\n');

test('a long prompt goes in batches, and cancelling keeps what was drafted', {
  tags: 'slow',
}, async () => {
  let running;
  const cancel = () => void running.child.kill('SIGINT');
  const { init, requests } = await drafting([answer(draft('a')), answer(draft('b')), cancel], {
    prompt: LONG,
  });
  running = init(['--json']);
  const { json, stderr } = await running;
  expect(stderr).toContain('3 calls, and up to 3 more');
  expect(requests[0].messages[1].content).not.toContain('part 24');
  expect(json.drafts.tasks.map(({ line }) => line)).toEqual([1, 11]);
  expect(json.drafts.failures).toEqual(['Drafting was cancelled.']);
});

test('no secret reaches the model or the suite, and lines still count true', async () => {
  const [key, body, own] = [`sk-${'a1'.repeat(12)}`, 'QUJD'.repeat(8), 'key-of-the-user'];
  const fence = (word) => `-----${word} PRIVATE KEY-----`;
  const prompt = `Use the key ${key} for every one of your look-ups.\n\n${fence('BEGIN')}\n${body}\n${fence('END')}\n\nNever give a discount.`;
  const tools = [{ name: 'get_order', description: `Uses ${key}` }];
  const last = ({ messages }) =>
    answer(
      draft('last', {
        rule: Number(/(\d+)\. Never/.exec(messages[1].content)[1]),
        expect: { says: ['no'] },
      }),
    );
  const { init, requests, read } = await drafting([last], { prompt, tools });
  const { json, stdout } = await init(['--json', '--api-key-env', 'OWN'], { OWN: own });
  const seen = [JSON.stringify(requests), stdout, ...json.files.map(read)].join();
  for (const secret of [key, body, own]) expect(seen).not.toContain(secret);
  expect(json.drafts.tasks).toMatchObject([{ line: 7 }]);
  expect(read('rehearse.yaml')).toContain('api_key_env: OWN');
});

test('a folder that is taken is refused before any call', async () => {
  const { init, requests, cwd, read } = await drafting([HANG]);
  write(cwd, { 'suite/drafted.task.yaml': 'Mine.' });
  const { code, stderr } = await init();
  expect(stderr).toContain('already has drafted.task.yaml');
  expect([code, requests.length, read('drafted.task.yaml')]).toEqual([2, 0, 'Mine.']);
});

test('a model that the suite cannot name may draft, also for a judge', async () => {
  const { cwd } = project({ prompt: PROMPT, tools: null });
  const text = answer(
    draft('said', { expect: { says: ['no'] } }),
    draft('judged', { rule: 2, expect: { judge: 'Kind.' } }),
  );
  const made = await scaffoldSuite(
    { dir: cwd, prompt: join(cwd, 'my prompt.md') },
    { model: { complete: async () => ({ text, calls: [], raw: null, usage: { ms: 0 } }) } },
  );
  expect(ids(structuredClone(made))).toEqual(['said', 'judged']);
});
