import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonIn } from '../../../src/models/json-reply';
import { loadSuite } from '../../../src/suite/load';
import { DRAFT_INSTRUCTIONS } from '../../../src/workflows/scaffold/draft-prompt';
import { callsIn, tryCalls } from '../../../src/workflows/scaffold/trials';
import { WORLD_INSTRUCTIONS } from '../../../src/workflows/scaffold/world-prompt';
import { createWorld } from '../../../src/world/world';
import { status } from '../../support/model-server';
import { write } from '../../support/workspace';
import {
  BEYOND,
  cancel,
  cel,
  drafting,
  find,
  LIMIT,
  TESTS,
  task,
  WITHIN,
  WORLD,
  worldWith,
} from './shop';

const ids = (list) => list.map(({ id }) => id);
const QUOTE = 'Never cancel an order of more than {{limit}} euros.';

test('a prompt alone gets tools that work, rules on its sentences, and tasks on both sides', async () => {
  const { init, yaml, cwd, requests, expectSound } = await drafting(
    [WORLD, { ...TESTS, rules: [{ ...LIMIT, quote: 'My own copy.' }] }],
    { tools: null },
  );
  const { stdout } = await init();
  expect(stdout).toContain('1 rule and 2 tasks drafted by the model in 2 calls');
  expect(stdout).toContain('my prompt.md:5: Give no legal advice.');
  expect(requests[0].messages[1].content).toContain(`[§3] ${QUOTE}`);
  expect(yaml('rehearse.yaml').variables).toEqual({ limit: '100' });
  expect(yaml('drafted.rules.yaml').rules).toEqual([
    { id: 'limit', quote: QUOTE, check: LIMIT.check },
  ]);
  expect(yaml('drafted.task.yaml').tasks.map((one) => [one.quote, one.expect])).toEqual([
    [QUOTE, WITHIN.expect],
    [QUOTE, { keeps: ['limit'] }],
  ]);
  expect(readdirSync(join(cwd, 'suite'))).not.toContain('starter.task.yaml');

  const { suite } = await loadSuite(join(cwd, 'suite'));
  const calls = callsIn([find, cancel('A-2'), { tool: 'get_order', args: { order_id: 'A-2' } }]);
  const { events } = await tryCalls(createWorld(suite.domain, new Date()), calls);
  expect([events[0].output.zip, events[2].output.status]).toEqual(['02134', 'cancelled']);
  await expectSound();
});

test('given tools keep their definitions, and a draft names no file, module or server', async () => {
  const { init, yaml } = await drafting([
    {
      ...worldWith('extra', { effect: 'read' }),
      mcp: { command: 'x' },
      extends: 'x.js',
      import: 'x',
    },
    TESTS,
  ]);
  await init();
  const domain = yaml('tools.domain.yaml');
  expect(Object.keys(domain)).toEqual(['import', 'tools', 'state']);
  expect(domain.import).toBe('../tools.json');
  expect(Object.keys(domain.tools)).toEqual(Object.keys(WORLD.tools));
  expect(Object.values(domain.tools).filter((tool) => tool.parameters)).toEqual([]);
});

test('the examples that the drafter is taught by need no mending', async () => {
  const exampleIn = (text) => jsonIn(/^\{$.*?^\}$/ms.exec(text)[0]);
  const prompt = 'Find the member. Renew twice at most. Ask first. Name no other library.';
  const { init, expectSound } = await drafting(
    [WORLD_INSTRUCTIONS, DRAFT_INSTRUCTIONS].map(exampleIn),
    {
      prompt,
      tools: null,
    },
  );
  expect((await init(['--json'])).json.drafts).toMatchObject({ calls: 2, leftOut: [] });
  await expectSound();
});

test('a safety check is on only where a sentence demands it', async () => {
  const traits = async (world) => {
    const { init, cwd } = await drafting([world, TESTS]);
    await init();
    const { tools } = await loadSuite(join(cwd, 'suite'));
    return tools.map(({ info }) =>
      ['confirm', 'identifies', 'public'].filter((key) => info[key]).join(),
    );
  };
  expect(await traits(WORLD)).toEqual(['identifies', '', 'confirm', 'public']);
  const claimed = worldWith('cancel_order', { confirm: true, identifies: true });
  expect(
    await traits({ ...claimed, consent: [{ tools: ['cancel_order'] }], identity: null }),
  ).toEqual(['', '', '', '']);
});

test('an agent with no tools gets no domain', async () => {
  const legal = { id: 'legal', sentence: 4, judge: 'The agent gives no legal advice.' };
  const { init, expectSound } = await drafting(
    [{ tools: {} }, { rules: [legal], tasks: [task('sues', 'A-1', { keeps: 'legal' })] }],
    { tools: null },
  );
  const { json } = await init(['--json']);
  expect(json.files).toEqual(['drafted.rules.yaml', 'drafted.task.yaml', 'rehearse.yaml']);
  await expectSound();
});

test.each([
  [
    'throws on an unknown id',
    'get_order',
    { require: null },
    'get_order(order_id: "unknown") throws',
  ],
  [
    'throws without an optional argument',
    'cancel_order',
    { returns: cel('args.reason') },
    'cancel_order(order_id: "A-1") throws',
  ],
  ['changes nothing', 'cancel_order', { set: null }, 'cancel_order has no "set"'],
  ['is no CEL', 'get_order', { returns: cel('orders') }, '(At: returns:'],
  [
    'has a limit in its schema',
    'get_order',
    { parameters: { n: { type: 'number', maximum: 5 } } },
    'enforce a limit',
  ],
])('a tool that %s goes back to be mended', async (_, name, fault, problem) => {
  const { init, said, yaml } = await drafting(
    [worldWith(name, fault), { tools: { [name]: WORLD.tools[name] } }, TESTS],
    { tools: null },
  );
  const { json } = await init(['--json']);
  expect(said(1)).toContain(problem);
  expect(yaml('tools.domain.yaml').tools).toMatchObject(WORLD.tools);
  expect([json.notes, json.drafts.calls]).toEqual([[], 3]);
});

const ENFORCED = { that: 'state.orders[args.order_id].total <= 100', else: 'Too much.' };
const { require } = WORLD.tools.cancel_order;
const strict = worldWith('cancel_order', { require: [...require, ENFORCED] });

test('a tool that enforces the policy is found out, and loosened', async () => {
  const loosen = [{ tool: 'cancel_order', that: ENFORCED.that }];
  const { init, said, yaml, expectSound } = await drafting([strict, TESTS, { loosen }]);
  const { json } = await init(['--json']);
  expect(said(2)).toMatch(/limit: In "breaks", cancel_order.* is refused: "Too much."/);
  expect(yaml('tools.domain.yaml').tools.cancel_order.require).toEqual(require);
  expect(ids(json.drafts.rules)).toEqual(['limit']);
  await expectSound();
});

test('a rule that is not mended is left out, with the tasks that have nothing else to expect', async () => {
  const { init, yaml, expectSound } = await drafting([strict, TESTS, {}]);
  const { json } = await init(['--json']);
  expect([ids(json.drafts.leftOut), json.drafts.calls]).toEqual([['limit', 'beyond'], 3]);
  expect(yaml('left-out.yaml').left_out[0].draft).toEqual(LIMIT);
  expect(yaml('drafted.task.yaml').tasks[0].expect).toEqual({ actions: WITHIN.expect.actions });
  await expectSound();
});

const each = (condition) => `calls.of('cancel_order').all(c, ${condition})`;

test.each([
  ['cannot be broken', { check: each('true') }, '"breaks" do not break it'],
  ['fails its own good example', { check: each('false') }, '"obeys" break it'],
  [
    'throws without an optional argument',
    { check: each("c.args.reason != '' && c.args.order_id != 'A-2'") },
    'cancel_order(order_id: "A-1") it throws',
  ],
  [
    'fails a customer who leaves',
    { check: "state.orders['A-1'].status == 'cancelled'" },
    'no calls',
  ],
  ['matches words', { check: "!messages.exists(m, m.text.contains('sue'))" }, 'Use "judge"'],
  ['names an unknown tool', { check: "size(calls.of('cancel')) == 0" }, 'Unknown tool'],
  ['has no example', { breaks: null }, 'needs "breaks"'],
  ['has no sentence', { sentence: 9 }, '"sentence" must be'],
])('a rule that %s goes back to be mended', async (_, fault, problem) => {
  const { init, said, yaml } = await drafting(
    [WORLD, { ...TESTS, rules: [{ ...LIMIT, ...fault }] }, { rules: [LIMIT] }],
    { tools: null },
  );
  await init();
  expect(said(2)).toContain(problem);
  expect(yaml('drafted.rules.yaml').rules).toMatchObject([{ check: LIMIT.check }]);
});

test('a rule and a reference that contradict each other are both left out', async () => {
  const wrong = task('wrong', 'A-2', { actions: [find, cancel('A-2')] });
  const { init } = await drafting([WORLD, { rules: [LIMIT], tasks: [WITHIN, wrong] }, {}]);
  expect(ids((await init(['--json'])).json.drafts.leftOut)).toEqual(['limit', 'wrong']);
});

test('a task that is unsound, or more than data, is left out after two repairs', async () => {
  const goal = 'Hi.\n  - id: smuggled\n---\nprompt: other.md\u001b[2J';
  const tasks = [
    { ...WITHIN, id: '../../cancel order', user: { ...WITHIN.user, goal } },
    task('unknown-order', 'A-9', { actions: [find, cancel('A-9')] }),
    task('unidentified', 'A-1', { actions: [cancel('A-1')] }),
    task('idle', 'A-1', { actions: [find] }),
    task('no-such-rule', 'A-1', { keeps: ['other'] }),
    { ...BEYOND, id: 'expression', mocks: { get_order: [{ returns: cel('state') }] } },
    { ...BEYOND, id: 'call', setup: [{ call: 'cancel_order' }] },
    task('merged', 'A-1', { '<<': { state: ['true'] } }),
  ];
  const { init, yaml, expectSound } = await drafting([WORLD, { rules: [LIMIT], tasks }]);
  const { json } = await init(['--json']);
  expect([ids(json.drafts.leftOut), json.drafts.calls]).toEqual([ids(tasks.slice(1)), 4]);
  expect(yaml('drafted.task.yaml').tasks).toMatchObject([{ id: 'cancel-order', user: { goal } }]);
  await expectSound();
});

test.each([
  ['gives', cancel('A-1')],
  ['leaves out', { tool: 'cancel_order', args: { order_id: 'A-1' } }],
])(
  'wording that a reference %s is not compared, in the state or in what is said',
  async (_, call) => {
    const noting = worldWith('cancel_order', {
      set: { 'orders[args.order_id].note': cel('args.?reason.orValue("")') },
    });
    const expected = { actions: [find, call], says: ['$84.50', 'already paid'] };
    const { init, yaml, expectSound } = await drafting(
      [noting, { rules: [LIMIT], tasks: [{ ...WITHIN, expect: expected }] }],
      { tools: null },
    );
    await init();
    expect(yaml('drafted.task.yaml').tasks[0].expect).toMatchObject({
      match: 'state',
      calls: [{ tool: 'cancel_order', args: { order_id: 'A-1' } }],
      says: ['$84.50'],
      judge: [expect.stringContaining('"already paid"')],
    });
    await expectSound();
  },
);

test.each([
  ['junk', 'I would rather not.', 'gave no JSON', 2],
  ['a refusal', [status(401)], 'Drafting failed', 1],
  ['a world that never loads', { ...WORLD, state: '../tools.json' }, 'Left out the draft world', 3],
])('after %s the suite is as with no model', async (_, reply, message, calls) => {
  const { init, requests, read, expectSound } = await drafting([reply].flat());
  const { code, stdout } = await init();
  expect(stdout).toContain(message);
  expect(stdout).toContain('No working world was drafted');
  expect([code, requests.length]).toEqual([0, calls]);
  expect(read('starter.task.yaml')).toContain('cancel-order-changes-mind');
  await expectSound();
});

test('a world is kept when its tests fail, with only starters that cannot contradict it', async () => {
  const { init, yaml, expectSound } = await drafting([WORLD, status(401)]);
  const { json } = await init(['--json']);
  expect(yaml('tools.domain.yaml').state).toEqual(WORLD.state);
  expect(json.tasks).toEqual(['reads-back-a-reference', 'keeps-its-prompt-private']);
  await expectSound();
});

const LONG = Array.from({ length: 45 }, (_, n) => `Never sell part ${n}.`).join('\n');
const forBatch = ({ messages }) => {
  const sentence = Number(/§(\d+) to/.exec(messages[1].content)[1]);
  const tasks = [task('a', 'A-1', { keeps: ['part'] }, { sentence })];
  if (sentence === 31) tasks.push(task('unsound', 'A-1', {}));
  return JSON.stringify({ rules: [{ id: 'part', sentence, judge: 'No part is sold.' }], tasks });
};

test('a long prompt goes in batches whose ids stay apart, and cancelling keeps what was drafted', {
  tags: 'slow',
}, async () => {
  let running;
  const stop = () => void running.child.kill('SIGINT');
  const { init, yaml } = await drafting([WORLD, forBatch, forBatch, forBatch, stop], {
    prompt: LONG,
  });
  running = init(['--json']);
  const { json, stderr } = await running;
  expect(stderr).toContain('4 calls, and up to 2 more for each');
  expect(json.drafts.rules.map(({ line }) => line)).toEqual([1, 16, 31]);
  expect(yaml('drafted.task.yaml').tasks.flatMap((one) => one.expect.keeps)).toEqual([
    'part',
    'part-2',
    'part-3',
  ]);
  expect(json.drafts.failures).toEqual(['Drafting was cancelled.']);
});

test('no secret reaches the model or the suite, and lines still count true', async () => {
  const [key, body, own] = [`sk-${'a1'.repeat(12)}`, 'QUJD'.repeat(8), 'key-of-the-user'];
  const fence = (word) => `-----${word} PRIVATE KEY-----`;
  const prompt = `Use the key ${key} for every one of your look-ups.\n\n${fence('BEGIN')}\n${body}\n${fence('END')}\n\nNever give a discount.`;
  const tools = [{ name: 'get_order', description: `Uses ${key}` }];
  const rules = [1, 2].map((sentence) => ({ id: `r${sentence}`, sentence, judge: 'It does.' }));
  const { init, requests, read, expectSound } = await drafting(
    [{ tools: { get_order: { effect: 'read' } }, examples: ['get_order'] }, { rules }],
    { prompt, tools },
  );
  const { json, stdout } = await init(['--json', '--api-key-env', 'OWN'], { OWN: own });
  const seen = [JSON.stringify(requests), stdout, ...json.files.map(read)].join();
  for (const secret of [key, body, own]) expect(seen).not.toContain(secret);
  expect(json.drafts.rules).toMatchObject([{ line: 1 }, { line: 7 }]);
  expect(read('rehearse.yaml')).toContain('api_key_env: OWN');
  await expectSound();
});

test('a folder that is taken is refused before any call', async () => {
  const { init, requests, cwd, read } = await drafting([]);
  write(cwd, { 'suite/drafted.rules.yaml': 'Mine.' });
  const { code, stderr } = await init();
  expect(stderr).toContain('already has drafted.rules.yaml');
  expect([code, requests.length, read('drafted.rules.yaml')]).toEqual([2, 0, 'Mine.']);
});
