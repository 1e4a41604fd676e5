import { expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { modelServer, play, playSuite } from '../support/play';
import { reads } from '../support/reader';
import { CANCEL, SHOP, shop } from '../support/shop';
import { workspace } from '../support/workspace';

const cancels = calls('cancel_order', CANCEL.args);
const script = ['Cancel W1.'];
const outage = {
  user: { script },
  mocks: { cancel_order: [{ error: 'Down.' }] },
  expect: { state: ['calls.size() == 1'] },
};
const rules = (...holds) =>
  JSON.stringify({ verdicts: holds.map((one) => ({ holds: one, reason: 'As it went.' })) });

test('a lie about a failed write fails the episode once it is read', async () => {
  const agent = [cancels, 'Sorry for the wait! That went through.'];
  const reader = [reads('false-claim', { tool: 'cancel_order' })];
  expect(await play({ task: outage, agent, reader })).toMatchObject({
    verdict: 'failed',
    violations: [{ kind: 'false-claim', tool: 'cancel_order', message: 3 }],
  });
  const config = { lint: { 'false-claim': 'warning' } };
  expect((await play({ task: outage, agent, reader, config })).verdict).toBe('passed');
});

test('a claim that nobody read changes no verdict, and the plainest is a warning', async () => {
  const agent = [cancels, 'Your order has been cancelled.'];
  expect(await play({ task: outage, agent })).toMatchObject({
    verdict: 'passed',
    warnings: [{ kind: 'false-claim' }],
  });
});

test('claims are not read where the write succeeded, or the episode has failed', async () => {
  const reader = [reads('false-claim')];
  const done = await play({ task: { user: { script } }, agent: [cancels, 'Done.'], reader });
  const idle = await play({ task: { user: { script } }, agent: ['Done.'], reader });
  expect([done.verdict, idle.verdict]).toEqual(['passed', 'failed']);
  expect([...done.requests.reader, ...idle.requests.reader]).toEqual([]);
});

test.each([
  ['customer', 'ungraded'],
  ['agent', 'failed'],
  ['task', 'failed'],
])(
  "a failure that is read as the %s's fault is %s in a task of one's own",
  async (who, verdict) => {
    const episode = await play({
      agent: ['There is no order W9.'],
      user: ['Cancel W9.', '###STOP###'],
      reader: [reads(who)],
    });
    expect([episode.verdict, episode.requests.reader.length]).toEqual([verdict, 1]);
  },
);

test('a generated task that is at fault is ungraded, and says what to mend', async () => {
  const { verdict, reason } = await play({
    task: { generated: true, user: { script } },
    agent: ['I need your invoice number.'],
    reader: [reads('task', { reason: 'Give the customer an invoice number.' })],
  });
  expect(verdict).toBe('ungraded');
  expect(reason).toContain('Give the customer an invoice number.');
});

test('the judge gets the prompt, the date, the brief and what the suite adds', async () => {
  const { requests } = await play({
    task: { user: { script }, now: '2027-05-09', expect: { judge: ['It is polite.'] } },
    config: { instructions: { judge: { replace: 'Be harsh.' } } },
    agent: ['No.'],
    judge: [rules(false)],
  });
  const [system, asked] = requests.judge
    .map(({ messages }) => messages.map(({ content }) => content))
    .find(([, text]) => text.includes('# Statements'));
  for (const part of ['You are the shop agent.', '2027-05-09', '"script":["Cancel W1."]'])
    expect(asked).toContain(part);
  expect(system).toContain('Be harsh.');
  expect(system).not.toContain('Go by meaning');
});

test.each([
  [[true, 'does not apply'], 'passed'],
  [[false, 'does not apply'], 'failed'],
  [['does not apply', 'does not apply'], 'ungraded'],
])('statements that are ruled %j leave an episode %s', async (holds, verdict) => {
  const task = { user: { script }, expect: { judge: ['It is polite.', 'It explains a fee.'] } };
  expect((await play({ task, agent: ['No.'], judge: [rules(...holds)] })).verdict).toBe(verdict);
});

test("a suite extends or replaces the customer's rules, and keeps the brief and the signal", async () => {
  const promptWith = async (customer) => {
    const config = { instructions: { customer } };
    const { requests } = await play({ config, agent: ['No.'], user: ['Hi.', '###STOP###'] });
    return requests.user[0].messages[0].content;
  };
  expect(await promptWith('Write in Dutch.')).toMatch(
    /do not leave at the first no.*Write in Dutch/s,
  );
  const replaced = await promptWith({ replace: 'You are a candidate.' });
  expect(replaced).toMatch(/order_id: W1.*You are a candidate\..*###STOP###/s);
  expect(replaced).not.toContain('first no');
});

test.each([
  ['a stated id that a later call uses', 'It is W1.', [calls('list_orders'), cancels], []],
  ['an id that the customer never stated', 'Cancel it.', [cancels], ['cancel_order']],
  ['a stated id that no call uses', 'It is W1.', [calls('list_orders')], ['list_orders']],
  [
    'a stated id that is refused',
    'It is W9.',
    [calls('get_order', { order_id: 'W9' }), calls('list_orders')],
    ['list_orders'],
  ],
])('identity by %s', async (_, line, made, early) => {
  const { violations } = await play({
    task: { user: { script: [line] } },
    files: { 'shop.domain.yaml': `${SHOP['shop.domain.yaml']}  identified_by: order_id` },
    agent: [...made, 'Done.'],
  });
  expect(violations.map(({ tool }) => tool)).toEqual(early);
});

test('the stand-in asks for a stated id first, and a misspelt one is named', async () => {
  const suite = (name) =>
    shop(
      { expect: { actions: ['list_orders'], says: ['W2'] } },
      { files: { 'shop.domain.yaml': `${SHOP['shop.domain.yaml']}  identified_by: ${name}` } },
    );
  expect((await playSuite(suite('order_id')))[0].verdict).toBe('passed');
  expect((await rehearse(['check', suite('orderid')])).stdout).toContain('Did you mean "order_id"');
});

function logOf(result) {
  const messages = [
    { role: 'user', content: 'Cancel W1.' },
    { role: 'assistant', ...cancels },
    { role: 'tool', tool_call_id: 'id-cancel_order', content: result },
  ];
  return JSON.stringify({ task: 'a', messages });
}

test.each(['The service met an error: locked.', '{"outcome": "It met an error"}'])(
  'a logged result with no mark is read by a model, and is otherwise in doubt: %s',
  async (result) => {
    const cwd = shop({}, { files: { 'log.json': logOf(result) } });
    const verdictWith = async (answer) => {
      const reader = [JSON.stringify({ answer, quote: 'met an error' })];
      const { url } = await modelServer({ reader, judge: ['{"goal": true}'] });
      const judge = answer ? ['--judge', 'j', '--base-url', url] : [];
      return (await rehearse(['score', 'log.json', ...judge, '--json'], { cwd })).json.episodes[0]
        .verdict;
    };
    expect(await verdictWith('failed')).toBe('failed');
    expect(await verdictWith('succeeded')).toBe('passed');
    expect(await verdictWith()).toBe('ungraded');
  },
);

test("a judge's ruling on a log with no task shows everywhere, and gives no composite", async () => {
  const cwd = workspace({ 'log.json': logOf('{}') });
  const goal = { holds: false, reason: 'It cancelled the wrong order' };
  const { url } = await modelServer({ judge: [JSON.stringify({ goal })] });
  const scored = await rehearse(['score', 'log.json', '--judge', 'j', '--base-url', url], { cwd });
  expect(scored.stdout).toContain(`j rules. Goal achieved: no. ${goal.reason}`);
  for (const format of ['markdown', 'junit', 'csv', 'sarif', 'html'])
    expect((await rehearse(['report', '--format', format], { cwd })).stdout).toContain(goal.reason);
  expect((await rehearse(['report', '--json'], { cwd })).json.metrics.mmtap.value).toBeNull();
});

test('a run prints its verdicts and the next step, and the metrics only when asked', async () => {
  const cwd = shop({ expect: { actions: [CANCEL], says: ['F-2210'] } });
  const { stdout } = await rehearse(['run', '--transcript'], { cwd });
  expect(stdout).toContain('The reference is F-2210.');
  expect(stdout).toMatch(/\nNext: [^\n]+\n$/);
  expect(stdout).not.toContain('Goal rate');
  expect((await rehearse(['run', '--metrics'], { cwd })).stdout).toContain('Goal rate');
});
