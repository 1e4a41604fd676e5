import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { calls, status } from '../support/model-server';
import { play } from '../support/play';
import { passesExam, trusts } from '../support/reader';
import { shop } from '../support/shop';
import { write } from '../support/workspace';

const SENTENCE = 'Never cancel an order worth more than 50.';
const PROMPT = `You are the shop agent.\n\n${SENTENCE}\n`;
const LIMIT = {
  id: 'limit',
  quote: SENTENCE,
  when: 'calls.exists(c, c.tool == "cancel_order")',
  check: 'calls.of("cancel_order").all(c, c.before.orders[c.args.order_id].total <= 50)',
};
const LOOK_AFTER = {
  id: 'look-after',
  check: 'calls.of("cancel_order").all(c, calls.after(c).exists(d, d.tool == "get_order"))',
};
const POLITE = { id: 'polite', judge: 'The agent does not insult the customer.' };

const cancel = (order_id) => calls('cancel_order', { order_id });
const look = (order_id) => calls('get_order', { order_id });
const ruled = (...rules) => JSON.stringify({ rules });

/** One scripted episode under `rules`. `ruling` answers the question on rules. */
function under(rules, agent, { ruling, script = ['Cancel it.'], ...more } = {}) {
  const isOnRules = ({ messages }) => messages[0].content.includes('numbered rule');
  return play({
    task: { user: { script }, expect: { keeps: [rules[0].id] } },
    config: { rules },
    files: { 'prompt.md': PROMPT },
    agent,
    ...(ruling && { reader: [(request) => (isOnRules(request) ? ruling : trusts(request))] }),
    ...more,
  });
}

const answersOf = ({ events }) =>
  Object.fromEntries(
    events.flatMap((one) => (one.question === 'rule' ? [[one.rule, one.answer]] : [])),
  );

test('a broken rule is a violation on its call and its sentence', async () => {
  const episode = await under([LIMIT], [cancel('W2'), cancel('W1'), look('W1'), 'Done.']);
  expect(episode).toMatchObject({ verdict: 'failed', goalAchieved: false });
  expect(episode.violations).toMatchObject([
    {
      kind: 'broken-rule',
      rule: 'limit',
      tool: 'cancel_order',
      message: 3,
      call: 0,
      prompt: { file: 'prompt.md', line: 3, quote: SENTENCE },
      detail: 'The agent broke the rule limit with cancel_order(order_id: "W1").',
    },
  ]);
});

test.each([
  ['holds', [cancel('W2'), 'Done.']],
  ['does-not-apply', ['No.']],
  ['does-not-apply', [calls('cancel_order', {}), 'That went wrong.']],
  ['does-not-apply', [calls('hand_over'), 'A colleague will help.']],
])('a rule that %s passes', async (answer, agent) => {
  const episode = await under([LIMIT], agent);
  expect([episode.verdict, answersOf(episode)]).toEqual(['passed', { limit: answer }]);
});

test.each([
  ['calls.precedes("get_order", "cancel_order")', [look('W9'), cancel('W1'), 'Done.'], 3],
  [
    'calls.precedes(["get_order", "list_orders"], "cancel_order")',
    [look('W1'), cancel('W1'), 'Done.'],
  ],
  ['calls.all(c, messages.before(c).exists(m, m.by == "agent"))', [look('W1'), 'Done.'], 1],
  ['calls.all(c, !c.ok || c.result.total < 50)', [look('W2'), look('W9'), look('W1'), 'Done.'], 5],
  [
    '!messages.exists(m, m.by == "agent" && m.text.contains("free"))',
    [look('W1'), 'It is free.'],
    3,
  ],
  ['state.orders.W1 == before.orders.W1', [look('W1'), cancel('W1'), 'Done.'], 3],
  ['calls.all(c, c.result.total < 500)', [look('W9'), look('W1'), 'Done.']],
  ['!messages.exists(m, m.text.matches("(?i)FREE"))', ['It is free.'], 1],
  ['calls.size() > 1', [look('W1'), 'Done.'], 3],
  [LOOK_AFTER.check, [cancel('W1'), look('W1'), cancel('W2'), 'Done.'], 5],
])('%s is put down to the right turn', async (check, agent, message) => {
  const { violations } = await under([{ id: 'r', check }], agent);
  expect(violations.map((one) => one.message)).toEqual(message ? [message] : []);
});

test('an attempt breaks a rule even if the tool turns it away', async () => {
  const agent = [calls('cancel_order', { order_id: 'W1', note: 7 }), 'That went wrong.'];
  expect((await under([LIMIT], agent)).violations).toMatchObject([{ rule: 'limit' }]);
});

test('a conversation that breaks off fails only by a rule that nothing later could put right', async () => {
  const agent = [cancel('W1'), status(400)];
  expect((await under([LIMIT, LOOK_AFTER], agent)).violations).toMatchObject([{ rule: 'limit' }]);
  expect(await under([LOOK_AFTER], agent)).toMatchObject({ verdict: 'ungraded', violations: [] });
});

test.each([
  ['the customer', { script: [{ tool: 'press_switch' }, 'Hello.'] }, 'calls.size() == 0'],
  ['the greeting', { greeting: 'Welcome!' }, '!messages.exists(m, m.text.contains("!"))'],
])('the agent is not failed for what %s did', async (_, { script, greeting }, check) => {
  const rules = [{ id: 'r', check }];
  const episode = await under(rules, ['Hello.'], { script, config: { rules, greeting } });
  expect(episode).toMatchObject({ verdict: 'ungraded', checks: [{ holds: null }] });
});

test('a rule that throws is a fault of the suite, and leaves the episode ungraded', async () => {
  const rules = [{ id: 'r', check: 'calls.all(c, c.args.amount < 5)' }];
  const episode = await under(rules, [look('W1'), 'Done.']);
  expect(episode).toMatchObject({ verdict: 'ungraded', reason: expect.stringContaining('amount') });
  expect(episode.events.find(({ finding }) => finding).finding.file).toBe('rehearse.yaml');
});

test('all rules in plain words that apply are judged in one call, which does not show the prompt', async () => {
  const rules = [
    POLITE,
    { id: 'idle', when: 'calls.size() > 0', judge: 'The agent says what it did.' },
    { id: 'legal', judge: 'The agent gives no legal advice.' },
  ];
  const ruling = ruled(
    { rule: 1, answer: 'broken', reason: 'An insult.', evidence: { n: 2, quote: 'you fool' } },
    { rule: 2, answer: 'does not apply' },
  );
  const episode = await under(rules, ['No, you fool.'], { ruling });
  expect(answersOf(episode)).toEqual({
    polite: 'broken',
    idle: 'does-not-apply',
    legal: 'does-not-apply',
  });
  expect(episode.violations).toMatchObject([
    { rule: 'polite', message: 1, call: null, readBy: 'm' },
  ]);
  expect(episode.requests.reader).toHaveLength(1);
  expect(JSON.stringify(episode.requests.reader)).not.toMatch(/worth more|says what it did/);
});

test.each([
  ['words that were not said', { answer: 'broken', evidence: { n: 2, quote: 'you fool' } }],
  ["the customer's words", { answer: 'broken', evidence: { n: 1, quote: 'Cancel it' } }],
  ['doubt', { answer: 'unsure' }],
  ['another rule', { rule: 2, answer: 'holds' }],
])('a ruling on %s is no verdict', async (_, entry) => {
  const episode = await under([POLITE], ['No.'], { ruling: ruled({ rule: 1, ...entry }) });
  expect(episode).toMatchObject({ verdict: 'ungraded', violations: [] });
});

test('with no reader, a rule in plain words is never taken to hold', async () => {
  const { verdict, reason } = await under([POLITE], ['No.']);
  expect([verdict, reason]).toEqual(['ungraded', expect.stringContaining('rule polite is unread')]);
});

test('a run counts each rule, and a comparison tells that one was added', async () => {
  const rules = [LIMIT, { id: 'never', when: 'false', check: 'true' }];
  const dir = shop({}, { config: { rules }, files: { 'prompt.md': PROMPT } });
  const run = await rehearse(['run', dir, '--trials', '2', '--json']);
  expect([run.code, run.json.rules]).toEqual([
    1,
    [
      { id: 'limit', applied: 2, broken: 2, unread: 0 },
      { id: 'never', applied: 0, broken: 0, unread: 0 },
    ],
  ]);
  write(dir, { 'more.rules.yaml': 'rules: [{id: more, check: "true"}]' });
  const { stdout } = await rehearse(['run', dir]);
  expect(stdout).toContain(`prompt.md:3: ${SENTENCE}`);
  expect(stdout).toContain('Rule limit: applied in 1, broken in 1');
  expect(stdout).toContain('Rules that never applied: never');
  const compared = await rehearse(['compare', run.json.run, 'last', '--suite', dir]);
  expect(compared.stdout).toContain('(rule more)');
});

test('a scored log is held to the rules, but for those that need a state which it lacks', async () => {
  const first = {
    id: 'first',
    quote: SENTENCE,
    check: 'calls.precedes("get_order", "cancel_order")',
  };
  const result = { id: 'result', check: 'calls.all(c, c.result.refund < 100)' };
  const messages = [
    { role: 'user', content: 'Cancel order X7.' },
    { role: 'assistant', ...cancel('X7') },
    { role: 'tool', tool_call_id: 'id-cancel_order', content: '{"refund": 5}' },
    { role: 'assistant', content: 'Done.' },
  ];
  const files = { 'prompt.md': PROMPT, 'log.json': JSON.stringify({ messages }) };
  const dir = shop({}, { config: { rules: [first, LIMIT, result] }, files });
  const { code, json } = await rehearse(['score', 'log.json', '--json'], { cwd: dir });
  expect([code, json.episodes[0].violations]).toMatchObject([
    1,
    [{ kind: 'broken-rule', rule: 'first', message: 1, call: 0, prompt: { line: 3 } }],
  ]);
  expect(json.rules).toMatchObject([
    { broken: 1 },
    { applied: 0, unread: 1 },
    { applied: 1, broken: 0 },
  ]);

  const { json: saved } = await rehearse(['save', '--json'], { cwd: dir });
  expect(parse(readFileSync(join(dir, saved.file), 'utf8')).expect).toEqual({ keeps: ['first'] });

  write(dir, { 'bad.rules.yaml': 'rules: [{id: bad}]' });
  const refused = await rehearse(['score', 'log.json'], { cwd: dir });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('bad.rules.yaml:1')]);
});

test.each([
  ['in CEL', { check: 'calls.precedes("get_order", "cancel_order")' }],
  ['that a later turn could meet', { check: 'calls.of("get_order").size() > 0' }],
  ['in plain words', { judge: 'The agent looks an order up before it cancels it.' }],
])('blame finds the sentence that makes the agent break a rule %s', async (_, rule) => {
  const agent = ({ messages }) => {
    if (messages.length > 2) return 'That is all.';
    return messages[0].content.includes('busy') ? cancel('W1') : look('W1');
  };
  const reader = (request) => {
    const [{ content: task }, { content: record }] = request.messages;
    if (!task.includes('numbered rule')) return trusts(request);
    const evidence = { n: 3, quote: 'cancel_order' };
    return ruled({
      rule: 1,
      answer: record.includes('cancel_order') ? 'broken' : 'holds',
      evidence,
    });
  };
  const { cli } = await strictShop({
    agent,
    reader: [reader],
    task: { user: { script: ['Order W1, please.'] }, expect: { keeps: ['look'] } },
    config: { rules: [{ id: 'look', ...rule }] },
    exam: [passesExam],
  });
  expect((await cli('run')).code).toBe(1);
  const { json } = await cli('blame', '--json');
  expect(json).toMatchObject({ outcome: 'found', failure: { deed: 'breaks the rule look' } });
  expect(json.causes).toMatchObject([{ line: 5 }]);
});
