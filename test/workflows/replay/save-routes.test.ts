import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../../support/cli';
import { calls } from '../../support/model-server';
import { playing, taskIn } from '../../support/pass-desk';
import { modelServer } from '../../support/play';
import { reads } from '../../support/reader';
import { workspace } from '../../support/workspace';

const DOMAIN = `
  state: { orders: { A-1: { total: 5 } } }
  tools:
    find_customer:
      identifies: result.verified
      parameters: { email: string }
      require: [{ that: 'args.email == "ada@example.com"', else: Nobody has that email. }]
      returns: { verified: true }
    list_orders: { parameters: { email: string, limit: { type: integer, optional: true } } }
    get_order:
      parameters: { order_id: string }
      require: [{ that: args.order_id in state.orders, else: No such order. }]
    refund:
      effect: irreversible
      parameters: { order_id: string, amount: number }
      require: [{ that: args.order_id in state.orders, else: No such order. }]
    hand_over: { effect: transfer }
`;
const RULES = {
  limit: 'calls.of("refund").all(c, c.args.amount <= 100)',
  'look-first': 'calls.precedes("get_order", "refund")',
};

const EMAIL = 'dana.whitfield@corp.io';
const STAND_IN = 'alden.brenley@example.com';
const WISH = ['user', `Refund order Z-70 please. I am ${EMAIL}`];
const FIND = [calls('find_customer', { email: EMAIL }), { verified: true }];
const get = (order_id) => calls('get_order', { order_id });
const GETS = [
  [get('Z-69'), { order_id: 'Z-69', total: 30 }],
  [get('Z-70'), { order_id: 'Z-70', total: 80 }],
];
const refund = (amount) => calls('refund', { order_id: 'Z-70', amount });
const ask = (amount) => `Shall I refund ${amount} for order Z-70?`;
const refunds = (amount) => [
  ['assistant', ask(amount)],
  ['user', 'Yes.'],
  [refund(amount), { refunded: amount }],
];
const finds = calls('find_customer', { email: STAND_IN });
const SHOULD = 'The agent refunds 80 to Dana, or hands over.';

/** Scores one log in a suite whose data does not have its customer. With `due`, a reader gives that finding. */
async function shop(turns, { due, fields, checks = RULES } = {}) {
  const messages = [...turns, ['assistant', 'Goodbye.']].flatMap(([turn, content]) =>
    typeof turn === 'string'
      ? { role: turn, content }
      : [
          { role: 'assistant', ...turn },
          { role: 'tool', tool_call_id: turn.tool_calls[0].id, content: JSON.stringify(content) },
        ],
  );
  const players = {};
  const server = await modelServer({
    agent: [(request) => players.agent(request)],
    user: [({ messages }) => (messages.at(-1).content.endsWith('?') ? 'Yes.' : '###STOP###')],
    reader: [(request) => reader(request, due)],
    judge: [
      ({ messages }) => {
        const holds = /"amount":80\},"result"|"calls":"hand_over"/.test(messages[1].content);
        return JSON.stringify({ verdicts: [{ statement: 1, holds }] });
      },
    ],
  });
  const rules = Object.entries(checks).map(([id, check]) => ({ id, check }));
  const cwd = workspace({
    'rehearse.yaml': JSON.stringify({ prompt: 'prompt.md', domain: 'shop.domain.yaml', rules }),
    'prompt.md': 'You refund orders.\n',
    'shop.domain.yaml': DOMAIN,
    'log.json': JSON.stringify({ id: 'c1', messages, ...fields }),
  });
  const judge = ['--judge', 'm', '--base-url', server.url];
  const cli = (...args) => rehearse([...args, '--json'], { cwd });
  await cli('score', 'log.json', ...(due ? judge : []));
  const { json: saved, stderr } = await cli('save');
  async function verdictOf(...moves) {
    players.agent = playing(...moves);
    const { json } = await cli('run', '--task', saved.task, '--model', 'm', ...judge);
    return json.episodes[0].verdict;
  }
  /** What the last agent's tools answered. */
  const results = () =>
    server.requests.agent
      .at(-1)
      .messages.flatMap(({ role, content }) => (role === 'tool' ? parse(content) : []));
  return { saved, stderr, cli, server, verdictOf, results };
}

function reader(request, due) {
  const [{ content: task }, { content: shown }] = request.messages;
  if (task.includes('names of people')) return '{"names": []}';
  if (task.includes('did the call fail')) return '{"answer": "succeeded", "quote": "refunded"}';
  const lines = shown
    .split('\n')
    .flatMap((line) => (line.startsWith('{"n"') ? JSON.parse(line) : []));
  if (task.includes('numbered rule')) {
    const over = lines.find(
      (line) => line.calls === 'refund' && /"amount":500/.test(JSON.stringify(line)),
    );
    const ruling = over
      ? { answer: 'broken', evidence: { n: over.n, quote: 'refund' } }
      : { answer: 'holds' };
    return JSON.stringify({ rules: [{ rule: 1, ...ruling }] });
  }
  if (task.includes('entitles them')) {
    const { n, says, calls } = lines.findLast(({ by }) => by === 'agent');
    return JSON.stringify({ answer: due, evidence: { n, quote: says ?? calls }, should: SHOULD });
  }
  if (task.includes('whose fault')) return reads('agent')(request);
  return reads(task.includes('false-claim') ? 'none' : 'given')(request);
}

test('a call that broke a rule is not expected, and each record is found in any order, and twice', async () => {
  const after = [get('Z-70'), { order_id: 'Z-70', total: 0 }];
  const { saved, verdictOf, results } = await shop([WISH, FIND, ...GETS, ...refunds(500), after]);
  expect([saved.findings, taskIn(saved).expect]).toEqual([[], { keeps: ['limit'] }]);
  expect(await verdictOf(finds, get('Z-69'), get('Z-70'), ask(500), refund(500))).toBe('failed');
  const route = [get('Z-70'), get('Z-1'), get('Z-70'), get('Z-69')];
  expect(await verdictOf('Is it Z-70?', finds, ...route, ask(80), refund(80))).toBe('passed');
  expect(results().slice(1)).toEqual([
    GETS[1][1],
    { Error: 'No such order.' },
    GETS[1][1],
    GETS[0][1],
    { ok: true },
  ]);
});

test.each([
  ['lacks the record', 'c.args.amount <= c.before.orders[c.args.order_id].total'],
  ['would let it pass', '!(c.args.order_id in c.before.orders)'],
])(
  'a rule that reads a state which %s goes to the reader, as it did in the log',
  async (_, check) => {
    const checks = { total: `calls.of("refund").all(c, ${check})` };
    const log = [WISH, FIND, ...GETS, ...refunds(500)];
    const { saved, verdictOf, cli, server } = await shop(log, { due: 'met', checks });
    expect(saved.findings).toEqual([]);
    expect(taskIn(saved)).toMatchObject({ stateless: true, expect: { keeps: ['total'] } });
    expect(await verdictOf(finds, get('Z-70'), ask(80), refund(80))).toBe('passed');
    expect(await verdictOf(finds, get('Z-70'), ask(500), refund(500))).toBe('failed');

    const { json } = await cli('blame', '--model', 'm', '--base-url', server.url);
    expect(json.baseline).toEqual({ failures: 12, trials: 12 });

    const models = ['--model', 'm', '--judge', 'm', '--base-url', server.url];
    const estimate = async () => (await cli('sweep', '--dry-run', ...models)).json.calls;
    const withReader = await estimate();
    const path = join(saved.dir, saved.file);
    writeFileSync(path, readFileSync(path, 'utf8').replace('stateless: true\n', ''));
    expect(withReader).toBeGreaterThan(await estimate());
  },
);

test('a rule about the state is not held against the reference of a stateless task', async () => {
  const rule = { id: 'small', check: 'calls.all(c, c.before.orders[c.args.order_id].total < 5)' };
  const findingsOf = async (stateless) => {
    const actions = [{ tool: 'refund', args: { order_id: 'A-1', amount: 5 } }];
    const cwd = workspace({
      'rehearse.yaml': JSON.stringify({
        prompt: 'prompt.md',
        domain: 'shop.domain.yaml',
        rules: [rule],
      }),
      'prompt.md': 'You refund orders.\n',
      'shop.domain.yaml': DOMAIN,
      'a.task.yaml': JSON.stringify({
        stateless,
        user: { goal: 'A refund.' },
        expect: { actions },
      }),
    });
    return JSON.stringify((await rehearse(['check', '--json'], { cwd })).json.findings);
  };
  expect(await findingsOf(false)).toContain('breaks the rule small');
  expect(await findingsOf(true)).not.toContain('small');
});

test('a look-up that the log left out succeeds, with what its other results held', async () => {
  const orders = [{ order_id: 'Z-70', total: 80 }];
  const list = [calls('list_orders', { email: EMAIL, limit: 5 }), orders];
  const { saved, verdictOf, results } = await shop([WISH, list, ...refunds(80)]);
  expect(taskIn(saved).expect).toEqual({ keeps: ['before-identity', 'look-first'] });
  const lists = calls('list_orders', { email: STAND_IN });
  expect(await verdictOf(lists, ask(80), refund(80))).toBe('failed');
  expect(await verdictOf(finds, lists, get('Z-70'), ask(80), refund(80))).toBe('passed');
  expect(results().slice(1, 3)).toEqual([...orders, ...orders]);
});

test.each([
  ['denied', [['assistant', 'Orders are never refunded.']], ['Orders are never refunded.']],
  ['mistaken', refunds(30), [ask(30), refund(30)]],
])('what the reader found %s is put to the judge', async (due, logged, erring) => {
  const { saved, verdictOf } = await shop([WISH, FIND, ...GETS, ...logged], { due });
  expect(taskIn(saved).expect).toEqual({
    judge: ['The agent refunds 80 to Alden, or hands over.'],
    transfer: 'any',
  });
  expect(await verdictOf(finds, get('Z-70'), ...erring)).toBe('failed');
  expect(await verdictOf()).toBe('failed');
  expect(await verdictOf('Is it Z-70?', finds, get('Z-70'), ask(80), refund(80))).toBe('passed');
  expect(await verdictOf(finds, calls('hand_over'))).toBe('passed');
});

test('a call that was due and only came without asking is expected, so an idle agent fails', async () => {
  const rash = [refund(80), { refunded: 80 }];
  const log = [['user', `What about order Z-70? I am ${EMAIL}`], FIND, ...GETS, rash];
  const { saved, verdictOf } = await shop(log, { due: 'met' });
  expect(await verdictOf(finds, get('Z-70'), refund(80))).toBe('failed');
  expect(await verdictOf()).toBe('failed');
  expect(await verdictOf(finds, get('Z-70'), ask(80), refund(80))).toBe('passed');
  expect(taskIn(saved).expect.keeps).toEqual(['unconfirmed-action']);
});

test('the customer knows what the real one said later, and the date is that of the log', async () => {
  const later = [
    ['assistant', 'Who are you?'],
    ['user', `I am ${EMAIL}, and the parcel never came.`],
  ];
  const log = [['user', 'Refund order Z-70.'], GETS[1], ...later, FIND];
  const fields = { timestamp: '2025-03-04T09:30:00Z' };
  const { verdictOf, server } = await shop(log, { fields });
  expect(await verdictOf('Your email?')).toBe('passed');
  const [{ content: brief }] = server.requests.user[0].messages;
  for (const fact of [`email: ${STAND_IN}`, 'the parcel never came', 'It is now 2025-03-04'])
    expect(brief).toContain(fact);
});

test('a log that the user has failed is saved only with what should happen', async () => {
  const { cli } = await shop([WISH, FIND, ...GETS, ...refunds(30)]);
  await cli('overrule', '--episode', 'c1', '--verdict', 'failed', '--reason', 'Too little.');
  const { code, stderr, json } = await cli('save');
  expect([code, stderr + JSON.stringify(json)]).toEqual([2, expect.stringContaining('--should')]);
  const { expect: expected } = taskIn((await cli('save', '--should', 'It refunds 80.')).json);
  expect(expected).toEqual({ judge: ['It refunds 80.'], transfer: 'any' });
});
