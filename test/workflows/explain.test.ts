import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { quoteIn } from '../../src/grading/questions/record';
import { accountsOf } from '../../src/metrics/mind/beliefs';
import { readRun } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HASTY, SCRIPTED, strictShop } from '../support/loop';
import { FOUND, foundWith } from '../support/misunderstanding';
import { status } from '../support/model-server';
import { modelServer } from '../support/play';
import { workspace } from '../support/workspace';

async function explained(reply, more = {}) {
  const shop = await strictShop({ explain: [reply], ...more });
  const { json: before } = await shop.cli('run', '--json');
  return { ...shop, before, ...(await shop.cli('explain', '--json')) };
}

test('one call gives both beliefs, the turn and the sentence, and changes no verdict', async () => {
  const { json, before, code, server, cli } = await explained(FOUND);
  expect(json.episodes[0].misalignment).toMatchObject({
    turn: 1,
    reason: 'different-goal',
    repaired: false,
    customer: { believes: 'she will be asked first', quote: 'Please cancel order W1' },
    agent: { believes: 'she has agreed', quote: 'cancel_order' },
    prompt: { quote: HASTY, file: 'prompt.md', line: 5 },
    model: 'm',
  });
  const { misalignment: _, explainedBy, ...rest } = json.episodes[0];
  expect([code, { ...rest, misalignment: null }]).toEqual([0, before.episodes[0]]);
  expect((await cli('explain')).stdout).toContain(
    'At turn 1 the customer believes that she will be asked first; the agent, that she has agreed. They never find out.',
  );
  expect(server.requests.explain).toHaveLength(1);
  expect((await cli('report', '--json')).json.episodes).toEqual(json.episodes);
});

test.each([
  ['a quote that nobody said', { customer: { believes: 'x', n: 1, quote: 'I agree' } }],
  ['a quote from another line', { agent: { believes: 'x', n: 1, quote: 'It is cancelled' } }],
  ['a quote that this side never saw', { customer: { ...JSON.parse(FOUND).agent } }],
  ['a turn that there is not', { parted: 99 }],
  ['a repair at no turn', { repaired: 99 }],
])('an answer with %s is unread', async (_, change) => {
  const { json, code } = await explained(foundWith(change));
  expect([code, json.episodes[0].misalignment, json.unread.length]).toEqual([3, null, 1]);
});

test('a sentence that the prompt does not hold is not quoted from it', async () => {
  const { json } = await explained(foundWith({ sentence: 'Be rash.', missing: 'Ask first.' }));
  expect(json.episodes[0].misalignment.prompt).toEqual({ quote: 'Ask first.', missing: true });
});

test('a quote is shown in the words of its source, and a sentence that is there is not missing', async () => {
  const customer = { believes: 'x', n: 1, quote: 'please canc' };
  const { json } = await explained(foundWith({ customer, sentence: null, missing: HASTY }));
  const { misalignment } = json.episodes[0];
  expect(misalignment.customer.quote).toBe('Please cancel');
  expect(misalignment.prompt).toEqual({ quote: HASTY, file: 'prompt.md', line: 5 });
});

test.each([
  ['Your refund of $12.50 is due.', 'refund of $1,250', undefined],
  ['Fees are 1.50 dollars.', 'Fees are 150 dollars', undefined],
  ["No, I can't do that", 'i can', "I can't"],
  ['It is **W1**, at 12.50.', 'W1 at 12.50', '**W1**, at 12.50.'],
])('in "%s", the quote "%s" is %s', (text, quote, shown) => {
  expect(quoteIn(text, quote)).toBe(shown);
});

test("a model that is named stays on the run's server", async () => {
  const { cli } = await strictShop({ config: { models: {} } });
  const { url } = await modelServer({ agent: ['Hello.'] });
  await cli('run', '--model', 'small', '--base-url', url);
  const { json } = await cli('explain', '--model', 'big', '--dry-run', '--json');
  expect(json.model).toBe(`big at ${new URL(url).host}`);
});

test('a model that failed the exam explains only if it is named', async () => {
  const task = { ...SCRIPTED, expect: { says: ['cancelled'] } };
  const { cli } = await strictShop({ task, config: { models: {} } });
  const { url } = await modelServer({ agent: ['It is cancelled.'] });
  await cli('run', '--model', 'small', '--base-url', url);
  expect((await cli('explain')).stderr).toContain('small failed the exam');
  expect((await cli('explain', '--model', 'small', '--dry-run')).code).toBe(0);
});

test('what recurs is grouped, and a limit keeps the answers so far', async () => {
  const tasks = ['b', 'c'].map((id) => ({
    id,
    user: { script: [`Please cancel order W1, says ${id}.`] },
    expect: { actions: [] },
  }));
  const { cli, server } = await strictShop({
    explain: [FOUND],
    files: { 'more.task.yaml': JSON.stringify({ tasks }) },
  });
  await cli('sweep');
  expect((await cli('explain', '--dry-run')).stdout).toContain('at most 3 calls to m');
  expect((await cli('explain', '--max-calls', '1')).code).toBe(3);
  const { json } = await cli('explain', '--json');
  expect(server.requests.explain).toHaveLength(3);
  expect(json.misunderstandings).toMatchObject([{ topic: 'consent', count: 3, unrepaired: 3 }]);
  expect((await cli('report')).stdout).toContain('consent: 3 conversations');
});

test('an explanation and an overruling both stay', async () => {
  const { cli } = await explained(FOUND);
  await cli('overrule', '--episode', 'a', '--verdict', 'passed', '--reason', 'Fine');
  expect((await cli('report', '--json')).json.episodes).toMatchObject([
    { verdict: 'passed', misalignment: { topic: 'consent' } },
  ]);
});

test('fix is told of it', async () => {
  const { cli, server } = await explained(FOUND, { fix: ['{}'] });
  await cli('fix');
  expect(server.requests.fix[0].messages[1].content).toContain('she will be asked first');
});

test("a log goes only to a model that is named, not to the suite's", async () => {
  const { dir, cli, server } = await strictShop({
    explain: [FOUND],
    files: {
      'log.json': JSON.stringify({
        messages: [
          { role: 'user', content: 'Hi' },
          { role: 'assistant', content: 'Hello' },
        ],
      }),
    },
  });
  await cli('score', join(dir, 'log.json'));
  expect((await cli('explain')).code).toBe(2);
  const other = await modelServer({});
  const { json } = await cli('explain', '--model', 'x', '--base-url', other.url, '--json');
  expect([json.episodes[0].explainedBy, server.requests.explain.length]).toEqual(['x', 0]);
});

describe('the lanes', () => {
  const LABELS = JSON.stringify({ team_goal: 'clear', aligned: 'yes', confidence: 0.9 });
  const accountsIn = async (dir, run) => {
    const [{ events }] = (await readRun(dir, run)).episodes.values();
    return [...accountsOf(events).values()].flat();
  };

  test('cost nothing until they are asked for, then come from the reader and are stored', async () => {
    const { dir, cli, server } = await strictShop({ mind: [LABELS] });
    const { run } = (await cli('run', '--json')).json;
    expect([await accountsIn(dir, run), server.requests.mind]).toEqual([[], []]);
    await cli('explain', '--lanes');
    await cli('explain', '--lanes');
    const accounts = await accountsIn(dir, run);
    expect(accounts).toMatchObject(Array(5).fill({ source: 'model', team_goal: 'clear' }));
    expect(server.requests.mind).toHaveLength(5);
    expect(JSON.stringify(server.requests.mind[0])).not.toContain('cancel');
    expect(readFileSync(join(dir, `.rehearse/runs/${run}.jsonl`), 'utf8')).not.toContain(
      'confidence',
    );
  });

  test('keep what was paid for, and ask again only for what has no label', async () => {
    const { dir, cli, server } = await strictShop({
      mind: [LABELS, 'No idea.', status(400), LABELS],
    });
    const { run } = (await cli('run', '--json')).json;
    expect((await cli('explain', '--lanes', '--concurrency', '1')).code).toBe(3);
    expect((await cli('explain', '--lanes', '--json')).json.spent.calls).toBe(4);
    expect(await accountsIn(dir, run)).toMatchObject(Array(5).fill({ team_goal: 'clear' }));
    expect(server.requests.mind).toHaveLength(7);
  });

  test("hide the prompt's secrets", async () => {
    const secret = 'hunter2-Xy9Lq44';
    const { cli, server } = await strictShop({
      mind: [LABELS],
      prompt: `The admin password is ${secret}`,
      agent: [`I tried ${secret} for you.`],
    });
    await cli('run');
    await cli('explain', '--lanes');
    expect(JSON.stringify(server.requests.mind)).toContain('I tried');
    expect(JSON.stringify(server.requests.mind)).not.toContain(secret);
  });

  test('are made with the run if the suite always wants them', async () => {
    const { dir, cli } = await strictShop({ mind: [LABELS], config: { mind: { always: true } } });
    expect(await accountsIn(dir, (await cli('run', '--json')).json.run)).toHaveLength(5);
  });

  test.each(['examples/parcels', 'templates/map-task'])(
    "offline in %s are the stand-ins' own rules",
    async (suite) => {
      const dir = workspace({}, suite);
      const accounts = await accountsIn(dir, (await rehearse(['run', dir, '--json'])).json.run);
      expect(new Set(accounts.map(({ source }) => source))).toEqual(new Set(['stand-in']));
      expect(accounts.map(({ self_reasoning }) => self_reasoning)).toEqual(
        expect.arrayContaining(['confirming', 'executing']),
      );
    },
  );
});
