import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheDir, runFile } from '../../../src/store/paths';
import { readRun } from '../../../src/store/runs';
import { rehearse } from '../../support/cli';
import { status } from '../../support/model-server';
import { ids, sweepable, verdicts } from '../../support/sweep';

const counting = () => {
  let made = 0;
  return [() => `Sample ${++made} is done.`];
};

async function replies(dir, { json }) {
  const { episodes } = await readRun(dir, json.run);
  return [...episodes.values()].map(({ events }) => events.find(({ by }) => by === 'agent').said);
}

test('five trials are five samples when cold, no calls when warm, and each says which', async () => {
  const { dir, sweep, calls } = await sweepable({ tasks: 1, agent: counting() });
  const cold = await sweep('--trials', '5');
  const warm = await sweep('--trials', '5');
  expect(calls).toHaveLength(5);
  expect(new Set(await replies(dir, cold)).size).toBe(5);
  expect(await replies(dir, warm)).toEqual(await replies(dir, cold));
  expect(warm.json.usage.agent).toMatchObject({ calls: 0, cached: 5, cost: 0 });
  const more = await sweep('--trials', '6');
  expect(more.json.episodes.map(({ cached }) => cached)).toEqual([
    true,
    true,
    true,
    true,
    true,
    false,
  ]);
});

test('--no-cache, another seed, an edit and `run` all ask afresh', async () => {
  const { dir, sweep, calls, edit } = await sweepable({ tasks: 1, agent: counting() });
  await sweep();
  await sweep('--no-cache');
  expect(await replies(dir, await sweep())).toEqual(['Sample 2 is done.']);
  await sweep('--seed', '1');
  await rehearse(['run', dir]);
  edit('prompt.md', (text) => `${text} Be brief.`);
  await sweep();
  expect(calls).toHaveLength(5);
});

test('the customer, the context and the judge are cached too, by voice as in text', async () => {
  const user = [({ messages }) => (messages.length > 2 ? '###STOP###' : 'My code is BD-5591.')];
  const { sweep, server, edit } = await sweepable({
    user,
    context: ['{"age": "unknown", "skill": "low", "frustration": "low"}'],
    judge: ['{"goal": true}'],
  });
  edit('a.task.yaml', () => 'user: { goal: Get help. }\nexpect: { says: [done] }');
  const flags = ['--modality', 'text,voice', '--injection', 'context', '--trials', '2'];
  const cold = await sweep(...flags);
  const sent = server.headers.length;
  const warm = await sweep(...flags);
  // The two trials in text come out alike, and a judge is never asked the same question twice.
  expect(server.requests.judge).toHaveLength(3);
  expect([sent, server.headers.length]).toEqual([19, 19]);
  expect(warm.json.metrics).toEqual(cold.json.metrics);
});

test('a prompt that holds the time of day is still cached', async () => {
  const { dir, sweep, calls, edit } = await sweepable({ tasks: 1 });
  edit('prompt.md', () => 'It is {{now}}.');
  const file = runFile(dir, (await sweep()).json.run);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(/"clock":"[^"]+"/, '"clock":"2020-01-02T03:04:00Z"'),
  );
  await sweep();
  await sweep();
  expect(calls.slice(1).map(({ messages }) => messages[0].content)).toEqual([
    'It is 2020-01-02 03:04 UTC.',
  ]);
});

test('an edit of a task pays for that task, and one of a rule or an expectation for nothing', async () => {
  const { dir, sweep, calls, edit } = await sweepable();
  edit('prompt.md', () => 'It is {{now}}.');
  const file = runFile(dir, (await sweep()).json.run);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(/"clock":"[^"]+"/, '"clock":"2020-01-02T03:04:00Z"'),
  );
  await sweep();
  const paidAfter = async (...change) => {
    const before = calls.length;
    edit(...change);
    return [verdicts(await sweep()), calls.length - before];
  };
  const rule = '\nrules: [{ id: brief, check: "size(messages) < 9" }]';
  expect(await paidAfter('rehearse.yaml', (text) => text + rule)).toEqual(['ppp', 0]);
  expect(await paidAfter('a.task.yaml', (text) => text.replace('done', 'gone'))).toEqual([
    'fpp',
    0,
  ]);
  expect(
    await paidAfter('a.task.yaml', (text) => text.replace(/(script:\s+- )/, '$1Hi. ')),
  ).toEqual(['fpp', 1]);
  expect(await paidAfter('rehearse.yaml', (text) => text.replace('< 9', '< 2'))).toEqual([
    'fff',
    0,
  ]);
});

test('once an episode has been played, the estimate counts what the model really uses', async () => {
  const usage = { prompt_tokens: 900, completion_tokens: 3000 };
  const choices = [{ message: { content: 'It is done.' }, finish_reason: 'stop' }];
  const { dir, sweep } = await sweepable({ tasks: 4, agent: [status(200, { choices, usage })] });
  expect((await sweep('--dry-run')).json.tokens.output).toBeLessThan(1000);
  await rehearse(['run', dir, '--task', ids(1)[0]]);
  const { tokens } = (await sweep('--dry-run')).json;
  const { input, output } = (await sweep()).json.usage.agent;
  expect([tokens.input / input, tokens.output / output]).toEqual(
    Array(2).fill(expect.closeTo(1, 1)),
  );
});

test.each([
  [400, 40_000],
  [40_000, 4000],
])('the estimate follows a prompt that goes from %i characters to %i', async (from, to) => {
  const usage = { prompt_tokens: from / 4, completion_tokens: 5 };
  const choices = [{ message: { content: 'It is done.' }, finish_reason: 'stop' }];
  const { sweep, edit } = await sweepable({ tasks: 4, agent: [status(200, { choices, usage })] });
  edit('prompt.md', () => 'Be kind.'.repeat(from / 8));
  await sweep();
  edit('prompt.md', () => 'Be kind.'.repeat(to / 8));
  const { tokens, calls } = (await sweep('--dry-run')).json;
  expect(tokens.input / calls / (to / 4)).toBeCloseTo(1, 1);
});

test('a bad reply is never cached', async () => {
  const cut = status(200, {
    choices: [{ message: { content: 'It is done' }, finish_reason: 'length' }],
  });
  const { sweep } = await sweepable({ tasks: 1, agent: [cut, cut, cut, 'It is done.'] });
  expect([verdicts(await sweep()), verdicts(await sweep())]).toEqual(['u', 'p']);
});

test('a damaged or torn line in the cache costs only its own reply', async () => {
  const { dir, sweep, calls } = await sweepable();
  await sweep();
  const log = join(cacheDir(dir), readdirSync(cacheDir(dir))[0]);
  writeFileSync(log, readFileSync(log, 'utf8').replace('"text"', 'junk'));
  appendFileSync(log, '["abc", {"te');
  expect([verdicts(await sweep()), calls.length]).toEqual(['ppp', 4]);
});

test('two sweeps of one suite can run at once', async () => {
  const { sweep, calls } = await sweepable({ tasks: 20 });
  const both = await Promise.all([sweep('--seed', '1'), sweep('--seed', '2')]);
  expect(both.map(({ json }) => json.summary.passed)).toEqual([20, 20]);
  await Promise.all([sweep('--seed', '2'), sweep('--seed', '1')]);
  expect(calls).toHaveLength(40);
});

test('--no-cache asks the model that predicts beliefs afresh too', async () => {
  const { sweep, server, edit } = await sweepable({ tasks: 1, mind: ['{}'] });
  edit('rehearse.yaml', (text) =>
    text.replace(
      'models:',
      `mind: { always: true }\nmodels:\n  mind: { name: p, base_url: "${server.url}" }`,
    ),
  );
  await sweep();
  const cold = server.requests.mind.length;
  await sweep('--no-cache');
  expect([cold, server.requests.mind.length]).toEqual([2, 4]);
});
