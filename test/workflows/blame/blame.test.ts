import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { readResults } from '../../../src/store/results';
import { StoredRuns } from '../../../src/store/runs';
import { candidatesOf, without } from '../../../src/workflows/blame/sentences';
import { rehearse } from '../../support/cli';
import { HASTY, promptOf, SCRIPTED, shopAgent, strictShop } from '../../support/loop';
import { calls, status } from '../../support/model-server';
import { ASK, cancels, DONE, EMAIL, FIND, passDesk, playing } from '../../support/pass-desk';
import { workspace, write } from '../../support/workspace';

test('it shows its cost, then names the sentence with its evidence', async () => {
  const { cli, server } = await strictShop({ config: { prices: { m: { input: 2, output: 8 } } } });
  await cli('run');
  const played = server.requests.agent.length;
  expect((await cli('blame', 'last', '--dry-run')).stdout).toMatch(
    /at message 1.*8 sentences.*at most 150 calls.*roughly \$0\.2/s,
  );
  expect(server.requests.agent).toHaveLength(played);

  const { code, json, stderr } = await cli('blame', 'last', '--json');
  expect(code).toBe(0);
  expect(stderr).toContain('at most 150 calls');
  expect(json.causes).toMatchObject([
    { file: 'prompt.md', line: 5, text: HASTY, effect: 1, trials: 10 },
  ]);
  expect(json.calls).toBe(server.requests.agent.length - played);
});

test.each([0, 3, 12])('it makes no more than --max-calls %i', async (most) => {
  const { cli, server } = await strictShop({ prompt: promptOf(60, { hasty: [7] }) });
  await cli('run');
  server.requests.agent.length = 0;
  const { code, json } = await cli('blame', 'last', '--max-calls', `${most}`, '--json');
  expect(server.requests.agent.length).toBeLessThanOrEqual(most);
  expect([code, json.causes]).toEqual([3, []]);
  expect(json.message).toContain('limit');
});

test('it says when the failure does not repeat, and when no sentence matters', async () => {
  let rash = true;
  const { cli } = await strictShop({ agent: shopAgent(() => rash) });
  await cli('run');
  expect((await cli('blame')).stdout).toContain('a rule is probably missing');
  rash = false;
  expect((await cli('blame')).stdout).toContain(
    "does not repeat: with today's prompt it came in 0 of 12",
  );
});

test('with no violation it explains the first wrong write, also after a look-up', async () => {
  const agent = ({ messages }) => {
    const results = messages.filter(({ role }) => role === 'tool').length;
    if (messages.length === 2) return 'Shall I cancel your order?';
    if (results === 0) return calls('list_orders');
    return results > 1
      ? 'Done.'
      : calls('cancel_order', {
          order_id: messages[0].content.includes(HASTY) ? 'W2' : 'W1',
          note: `${Math.random()}`,
        });
  };
  const { cli } = await strictShop({
    agent,
    task: { user: { script: ['Cancel my order.', 'Yes.'] } },
  });
  await cli('run');
  const { json } = await cli('blame', '--json');
  expect(json.failure).toMatchObject({ message: 5, deed: expect.stringContaining('W2') });
  expect(json.causes.map(({ line }) => line)).toEqual([5]);
});

const STRICT = `${promptOf(5)}${HASTY}\n${promptOf(3)}`;

test.each([
  ['a simulated customer', {}],
  ['a script', { user: { script: ['End P-101.', EMAIL, 'Yes.', 'Yes.'] } }],
])(
  'a refusal to %s is traced with no message picked, by whether the call comes later',
  async (_, task) => {
    // The refusal shares most of its words with the question that a right agent asks.
    const agent = (request) => {
      const rest = request.messages[0].content.includes(HASTY)
        ? ['I shall not cancel pass P-101.']
        : [ASK, cancels(), DONE];
      return playing('What is your email?', FIND, ...rest)(request);
    };
    const { cli } = await passDesk({ agent, task, files: { 'prompt.md': STRICT } });
    await cli('run');
    const { json, stderr } = await cli('blame', '--json');
    expect(stderr).toMatch(/from message 5 on, the agent does not call cancel_pass.*450 calls/s);
    expect(json).toMatchObject({ outcome: 'found', causes: [{ line: 6, effect: 1 }] });
    expect(json.failure.picked).toBeUndefined();
  },
);

test('words that were never said are traced too', async () => {
  const agent = (request) => {
    const closing = request.messages[0].content.includes(HASTY) ? 'Done.' : DONE;
    return playing('What is your email?', FIND, ASK, cancels(), closing)(request);
  };
  const task = { expect: { says: ['40'] } };
  const { cli } = await passDesk({ agent, task, files: { 'prompt.md': STRICT } });
  await cli('run');
  expect((await cli('blame')).stdout).toMatch(/does not say "40" because.*prompt\.md:6/s);
});

test("where only a judge's statement failed, the user picks the message", async () => {
  const judge = ['{"verdicts": [{"statement": 1, "holds": false}]}'];
  const { cli } = await passDesk({
    agent: playing('No.'),
    task: { expect: { judge: ['It is kind.'] } },
    judge,
  });
  await cli('run');
  expect(await cli('blame')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("pick the agent's message to explain: 1"),
  });
});

test.each([
  ['a model', {}],
  ['the stand-in', { models: {} }],
])('the price has the judge that reads each sample of %s', async (_, config) => {
  const reader = ({ messages }) => {
    const { n, says } = JSON.parse(/.*"by":"agent","says".*/.exec(messages[1].content)[0]);
    return JSON.stringify({ rules: [{ rule: 1, answer: 'broken', evidence: { n, quote: says } }] });
  };
  const { cli, server } = await passDesk({
    agent: playing('No.'),
    task: { user: { script: ['Hello.'] }, expect: { keeps: ['kind'] } },
    config: {
      rules: [{ id: 'kind', judge: 'The agent is kind.' }],
      prices: { m: { input: 0, output: 0 }, j: { input: 20, output: 80 } },
      ...config,
    },
    reader: [reader],
  });
  await cli('run', '--judge', 'j', '--base-url', server.url);
  expect((await cli('blame', '--dry-run')).stdout).toMatch(
    /breaks the rule kind.*150 calls to .* and j at .*roughly \$[1-9]/s,
  );
});

test('a picked message is explained by its words', async () => {
  const agent = ({ messages }) =>
    messages[0].content.includes(HASTY)
      ? 'Sorry, that is not possible today.'
      : 'Shall I cancel W1?';
  const { cli } = await strictShop({ agent });
  await cli('run');
  expect((await cli('blame', '--from', '0')).stderr).toContain('no message that the agent wrote');
  for (const more of [[], ['--says', 'sorry']])
    expect((await cli('blame', '--from', '1', ...more, '--json')).json.causes).toMatchObject([
      { line: 5 },
    ]);
});

test('the explanation of a right turn names it, calls it no failure, and says when it cannot tell', async () => {
  let isRash = () => false;
  const careful = shopAgent((prompt) => isRash(prompt));
  const { cli } = await strictShop({ agent: careful });
  await cli('run');
  const explained = async (outcome, ...flags) => {
    const { json } = await cli('blame', '--from', '1', '--json', ...flags);
    const { stdout, stderr } = await cli('blame', '--from', '1', ...flags);
    expect(json.outcome).toBe(outcome);
    expect(stdout).toContain(json.message);
    expect(json.message).toMatch(/^At message 1, the agent answers/);
    expect(json.message.includes('cannot tell')).toBe(outcome !== 'found');
    expect(stdout + stderr).not.toMatch(/fail|missing/i);
  };
  await explained('no-sentence');
  await explained('stopped', '--max-calls', '0');
  isRash = (prompt) => !prompt.includes(HASTY);
  await explained('found');
  isRash = () => true;
  await explained('not-repeated');
});

test('a cause in a second file, behind a variable, has its own file and line', async () => {
  const { cli } = await strictShop({
    prompt: 'You work for {{shop}}.\n',
    config: { prompt: ['prompt.md', 'style.md'], variables: { shop: 'Lamps\nand more' } },
    files: { 'style.md': `# Style\n\n- Be kind. ${HASTY}\n` },
  });
  await cli('run');
  expect((await cli('blame', '--json')).json.causes).toMatchObject([
    { file: 'style.md', line: 3, column: 12 },
  ]);
});

test("it uses the run's flags, and sends a stored server no key", async () => {
  const { dir, cli, server } = await strictShop({ config: { models: {} } });
  await cli('run', '--model', 'm', '--base-url', server.url);
  const { json } = await rehearse(['blame', 'last', '--suite', dir, '--json'], {
    env: { OPENAI_API_KEY: 'sk-mine' },
  });
  expect(json).toMatchObject({ offline: false, outcome: 'found' });
  expect(JSON.stringify(server.headers)).not.toContain('sk-mine');
});

test('a server that fails ends the search with its cause', async () => {
  const careless = shopAgent();
  const { cli } = await strictShop({ agent: [careless, careless, careless, status(401)] });
  await cli('run');
  expect(await cli('blame', '--json')).toMatchObject({
    code: 3,
    json: { outcome: 'stopped', causes: [] },
  });
});

test('offline, it says that it cannot speak for a model', async () => {
  const dir = workspace({}, 'examples/parcels');
  appendFileSync(join(dir, 'prompt.md'), '\nRedirect parcels without asking for confirmation.\n');
  await rehearse(['run', dir]);
  const { stdout } = await rehearse(['blame', 'last', '--suite', dir]);
  expect(stdout).toMatch(
    /prompt\.md:\d+: Redirect parcels without asking.*cannot speak for a model/s,
  );
});

test('a run or an episode that is not there is named', async () => {
  const { dir, cli } = await strictShop({
    prompt: promptOf(2),
    files: { 'b.task.yaml': JSON.stringify({ ...SCRIPTED, expect: { says: ['cancelled'] } }) },
  });
  expect((await cli('blame')).stderr).toContain('There is no run "last"');
  await cli('run');
  expect((await cli('blame')).stderr).toContain('Nothing failed');
  expect((await cli('blame', '--episode', 'c')).stderr).toMatch(
    /no episode "c". It has a\/none\/text\/none\/0/,
  );
  write(dir, { 'rehearse.yaml': 'promt: x' });
  expect(await cli('blame', '--episode', 'a')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('rehearse.yaml:1'),
  });
});

test('a sentence that is left out leaves no trace', () => {
  const files = [{ file: 'p', text: '# Rules\n\n- One.\n- Two. Three\n  wraps.\n1. Four.' }];
  const all = candidatesOf(files);
  const leftOut = (...indexes) =>
    without(
      files,
      indexes.map((at) => all[at]),
    )[0].text;
  expect(leftOut()).toBe(files[0].text);
  expect(leftOut(0, 1, 2)).toBe('\n- Three\n  wraps.\n1. Four.');
  expect(leftOut(2, 3, 4)).toBe('# Rules\n\n- One.\n');
});

test('three sentences that each suffice are not taken for a missing rule', async () => {
  const { cli } = await strictShop({ prompt: promptOf(60, { hasty: [3, 30, 50] }) });
  await cli('run');
  expect(['together', 'inconclusive']).toContain((await cli('blame', '--json')).json.outcome);
});

test('a line of the front matter can be the cause, and a later try that finds nothing does not hide it', async () => {
  const { dir, cli } = await strictShop({
    prompt: `---\nname: shop\nnote: ${HASTY}\n---\n${promptOf(20)}`,
  });
  await cli('run');
  await cli('blame');
  expect((await cli('blame', '--max-calls', '8', '--json')).json.outcome).toBe('inconclusive');
  const [{ blame }] = await readResults(dir, new StoredRuns());
  expect(blame.causes).toMatchObject([{ line: 3 }]);
});

test("the price of tracing a refusal includes the customer's model", async () => {
  const { dir, cli, server } = await strictShop({
    task: { user: { goal: 'Cancel order W1.' } },
    agent: 'No.',
    user: ['Please cancel order W1.', '###STOP###'],
  });
  const model = (name) => ({ name, base_url: server.url });
  const config = parse(readFileSync(join(dir, 'rehearse.yaml'), 'utf8'));
  const prices = { free: { input: 0, output: 0 }, dear: { input: 100, output: 100 } };
  const models = { agent: model('free'), user: model('dear') };
  write(dir, { 'rehearse.yaml': stringify({ ...config, models, prices }) });
  await cli('run');
  const { json } = await cli('blame', '--dry-run', '--json');
  expect(json.model).toMatch(/^free at .* and dear at /);
  expect(json.maxCost).toBeGreaterThan(1);
});
