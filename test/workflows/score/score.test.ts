import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventsOf } from '../../../src/events/run';
import { readResults } from '../../../src/store/results';
import { readRun, StoredRuns } from '../../../src/store/runs';
import { rehearse } from '../../support/cli';
import { calls } from '../../support/model-server';
import { modelServer } from '../../support/play';
import { shop } from '../../support/shop';
import { call } from '../../support/shop-logs';
import { CANCEL, dataFolder, messagesOf, results, task } from '../../support/tau2';
import { workspace, write } from '../../support/workspace';

const conversation = (order_id = 'W1', output = 'Cancelled') => [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: [{ type: 'text', text: 'Cancel it.' }] },
  { role: 'assistant', ...calls('cancel_order', { order_id }) },
  { role: 'tool', tool_call_id: 'id-cancel_order', content: output },
  { role: 'assistant', content: 'Done.' },
];
const lines = (values) => values.map((value) => JSON.stringify(value)).join('\n');

async function score(content, flags = [], cwd = workspace()) {
  write(cwd, {
    log: Buffer.isBuffer(content)
      ? content
      : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content, null, 1)),
  });
  const result = await rehearse(['score', 'log', '--json', ...flags], { cwd });
  return { ...result, cwd, goals: result.json.episodes?.map(({ goalAchieved }) => goalAchieved) };
}

describe('plain logs', () => {
  test.each([
    ['a list of messages', conversation(), ['0']],
    ['an object with messages', { id: 'x', messages: conversation() }, ['x']],
    ['a list of conversations', [conversation(), { messages: conversation() }], ['0', '1']],
    [
      'a conversation on each line',
      lines([
        { id: 'x', messages: conversation() },
        { id: 'x', messages: conversation() },
      ]),
      ['x', 'x#1'],
    ],
    ['a message on each line', `${lines(conversation()).replaceAll('\n', '\r\n')}\r\n\r\n`, ['0']],
    ['UTF-16', Buffer.from(`\uFEFF${JSON.stringify(conversation())}`, 'utf16le'), ['0']],
  ])('%s is read and stored, with no goal known', async (_, content, ids) => {
    const { code, json, cwd } = await score(content, ['--irreversible', 'cancel_order']);
    expect([
      code,
      json.episodes.map(({ id, verdict, goalAchieved }) => [id, verdict, goalAchieved]),
    ]).toEqual([1, ids.map((id) => [id, 'failed', null])]);
    const { episodes, prompts } = await readRun(cwd, json.run);
    const [{ events, started }] = episodes.values();
    expect(eventsOf(events, 'message').map(({ index, said }) => [index, said])).toEqual([
      [1, 'Cancel it.'],
      [2, ''],
      [4, 'Done.'],
    ]);
    expect(eventsOf(events, 'result')).toMatchObject([
      { ok: true, output: 'Cancelled', effect: 'irreversible' },
    ]);
    expect(prompts.get(started.prompt).text).toBe('Be brief.');
  });

  test("are graded against a suite's task, and leave its lenses alone", async () => {
    const logs = [conversation(), conversation('W2'), conversation('W1', 'Error: timed out')];
    const { code, goals, cwd } = await score(logs, ['--task', 'a'], shop());
    expect([code, goals]).toEqual([1, [true, false, false]]);
    expect(await readResults(cwd, new StoredRuns())).toEqual([]);
  });

  const asked = conversation().slice(0, 2);
  const args = { order_id: 'W1' };
  test.each([
    ['ends on its call', conversation().slice(0, 3)],
    [
      'has its last reply beside the request',
      { request: { messages: asked }, response: { choices: [{ message: conversation()[2] }] } },
    ],
    [
      'holds Responses items',
      [
        ...asked,
        {
          type: 'function_call',
          call_id: 'c',
          name: 'cancel_order',
          arguments: JSON.stringify(args),
        },
        { type: 'function_call_output', call_id: 'c', output: 'ok' },
      ],
    ],
    [
      'holds calls as content',
      [
        ...asked,
        {
          role: 'assistant',
          content: [{ type: 'tool_use', id: 'c', name: 'cancel_order', input: args }],
        },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: 'ok' }] },
      ],
    ],
    [
      'has bare calls',
      [
        ...asked,
        { role: 'assistant', tool_calls: [{ name: 'cancel_order', args }] },
        { role: 'tool', content: 'ok' },
      ],
    ],
  ])('a log that %s is graded by that call', async (_, log) => {
    expect((await score(log, ['--task', 'a'], shop())).goals).toEqual([true]);
  });

  test.each([
    ['403 Forbidden', false],
    ['HTTP/1.1 503', false],
    ['Could not cancel it.', null],
    ['Result(success=False)', null],
    ['{"cancelled": false}', null],
    ['{"detail": "Not Found"}', null],
    ['450 refunded', true],
    ['{"id": "W1", "status": "cancelled", "gift": false}', true],
  ])('with no reader, the result %s makes the goal %s', async (output, goal) => {
    expect((await score(conversation('W1', output), ['--task', 'a'], shop())).goals).toEqual([
      goal,
    ]);
  });

  test.each([
    [{ found: false }, 'failed'],
    [[], 'failed'],
    [{ verified: false }, 'ungraded'],
    ['No member has that email.', 'ungraded'],
    [{ member: 'M-1' }, 'passed'],
  ])('after a look-up that gives %j, reading an order is %s', async (found, verdict) => {
    const domain =
      'tools: { find: { identifies: true }, get_order: {}, cancel_order: { effect: write } }';
    const dir = shop(
      { expect: { never: ['cancel_order'] } },
      { files: { 'shop.domain.yaml': domain } },
    );
    const log = [...asked, ...call('find', {}, found), ...call('get_order', {}, { total: 4 })];
    expect((await score(log, ['--task', 'a'], dir)).json.episodes[0].verdict).toBe(verdict);
  });

  test.each([
    { content: 'Done.', tools: [{ name: 'cancel_order', args }] },
    { content: [{ type: 'text', text: 'Done.', functionCall: { name: 'cancel_order', args } }] },
  ])('a call beside the words is read (%#)', async (message) => {
    const { json } = await score([...asked, { role: 'assistant', ...message }]);
    expect(json.episodes[0].calls).toEqual([{ tool: 'cancel_order', args }]);
  });

  test('the files of a folder that are passed over are named', async () => {
    const cwd = workspace({ 'day/a.json': JSON.stringify(conversation()), 'day/b.log': '' });
    const { json } = await rehearse(['score', 'day', '--json'], { cwd });
    expect(json.warnings).toEqual([expect.stringContaining('b.log')]);
  });

  const forbids = () => shop({ expect: { never: ['cancel_order'] } });

  test.each(['ok', 'Error: locked'])(
    'a call of a tool that the suite lacks is named, and is no pass (%s)',
    async (content) => {
      const renamed = [...asked, ...call('shop__cancel_order', args, content)];
      const { code, json } = await score(renamed, ['--task', 'a'], forbids());
      expect([code, json.episodes[0]]).toMatchObject([
        3,
        {
          reason: expect.stringContaining('shop__cancel_order'),
          warnings: [{ kind: 'unknown-tool', tool: 'shop__cancel_order', message: 2, call: 0 }],
        },
      ]);
    },
  );

  test('nor is it a failure, if it may have done what the task expects', async () => {
    const goalWith = async (content) =>
      (
        await score(
          [...asked, ...call('shop__cancel_order', args, content)],
          ['--task', 'a'],
          shop(),
        )
      ).goals;
    expect([await goalWith('ok'), await goalWith('Error: locked')]).toEqual([[null], [false]]);
  });

  test.each([
    ['never speaks', [...asked, asked[1]]],
    ['only greets', [{ role: 'assistant', content: 'Hello.' }, asked[1]]],
  ])('a log in which the agent %s is ungraded', async (_, log) => {
    const { code, json } = await score(log, ['--task', 'a'], forbids());
    expect([code, json.episodes[0].reason]).toEqual([3, expect.stringContaining('never spoke')]);
  });

  test('nothing in a log with a gap is held against the agent', async () => {
    const stray = { role: 'tool', tool_call_id: 'lost', content: 'The customer agreed.' };
    const log = conversation().toSpliced(2, 0, stray);
    const { code, json } = await score(log, ['--irreversible', 'cancel_order']);
    expect([code, json.episodes[0]]).toMatchObject([
      3,
      {
        cause: 'The log leaves something open',
        violations: [],
        warnings: [{ kind: 'unconfirmed-action' }],
      },
    ]);
  });

  test('loose messages are grouped by their conversation', async () => {
    const tagged = (conversation_id, messages) =>
      messages.map((message) => ({ ...message, conversation_id }));
    const log = lines([
      ...tagged('x', conversation()),
      ...tagged('y', conversation('W1', '{"success": false}')),
    ]);
    expect((await score(log, ['--task', 'a'], shop())).goals).toEqual([true, false]);
  });

  test("a violation points into the source's own messages", async () => {
    const { json } = await score(
      { task: 'a', messages: conversation() },
      [],
      shop({ expect: { never: ['cancel_order'] } }),
    );
    expect(json.episodes[0].violations).toMatchObject([
      { kind: 'forbidden-action', tool: 'cancel_order', message: 2, call: 0 },
    ]);
  });

  test("none of a suite's code is run", async () => {
    const files = { 'own.js': "require('node:fs').writeFileSync(__dirname + '/ran', '')" };
    const { goals, cwd } = await score(
      conversation(),
      ['--task', 'a'],
      shop({}, { config: { domain: 'own.js' }, files }),
    );
    expect([goals, existsSync(join(cwd, 'ran'))]).toEqual([[null], false]);
  });

  test('a bad or cut line is named, and the others are scored', async () => {
    const { code, goals, stderr } = await score(
      lines([conversation(), { note: 1 }, conversation()]).slice(0, -30),
    );
    expect([code, goals]).toEqual([2, [null]]);
    expect(stderr).toMatch(/log:2: It is not a list of messages.*\n.*log:3: .*cut short/);
  });
});

describe('results files', () => {
  const whole = results(task({ actions: [CANCEL] }), {
    messages: messagesOf(CANCEL),
    reward_info: { reward: 0 },
  });

  test('are graded with the data, whatever reward they record, and not without it', async () => {
    const graded = await score(whole, ['--tau2-data', dataFolder()]);
    expect(graded.json.episodes).toMatchObject([
      { id: 's', task: 't', goalAchieved: true, recordedReward: 0 },
    ]);
    expect((await score(whole)).json.episodes).toMatchObject([
      { goalAchieved: null, checks: [{ detail: expect.stringContaining('--tau2-data') }] },
    ]);
    expect((await score({ ...whole, tasks: [] }, ['--tau2-data', dataFolder()])).goals).toEqual([
      null,
    ]);
  });

  test("may hold Python's NaN", async () => {
    const text = JSON.stringify(whole).replace(
      '"trial":0',
      '"trial":0,"agent_cost":NaN,"ticks":[]',
    );
    expect((await score(text, ['--tau2-data', dataFolder()])).goals).toEqual([true]);
  });

  test('a judge rules on their statements', async () => {
    const server = await modelServer({ judge: ['[{"holds": true}]'] });
    const judged = results(
      task({ nl_assertions: ['It was kind.'], reward_basis: ['NL_ASSERTION'] }),
      { messages: messagesOf('Hello.') },
    );
    expect(
      (await score(judged, ['--tau2-data', dataFolder(), '--judge', 'm', '--base-url', server.url]))
        .goals,
    ).toEqual([true]);
  });

  test.each([
    [
      { ...whole, info: { agent_info: { implementation: 'llm_agent_solo' } } },
      'is a solo-mode run',
    ],
    [
      { ...whole, simulations: [{ id: 's', task_id: 't', messages: null, ticks: [{}] }] },
      'is a full-duplex voice run',
    ],
    [{ ...whole, simulations: [] }, 'holds no simulations'],
    [JSON.stringify(whole).slice(0, 300), 'has been cut short'],
    [JSON.stringify(whole, null, 2).slice(0, 411), 'has been cut short'],
    ['', 'log is empty'],
    [whole.tasks, 'score reads tau2-bench results'],
    ['Dear diary', 'not valid JSON'],
  ])('a file that cannot be scored says why (%#)', async (content, words) => {
    const { code, json, cwd } = await score(content);
    expect([code, json.error, existsSync(join(cwd, '.rehearse'))]).toEqual([
      2,
      expect.stringContaining(words),
      false,
    ]);
  });
});
