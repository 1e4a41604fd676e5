import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { deleteRun, pinRun } from '../../src/store/runs';
import { HASTY, moreTasks, promptOf, SCRIPTED, shopAgent, strictShop } from '../support/loop';
import { status } from '../support/model-server';
import { write } from '../support/workspace';

const [CAREFUL, RASH] = [promptOf(8), promptOf(8, { hasty: [4] })];

/** Runs a shop, edits it, and runs it again. */
async function twice(options, edits, flags = []) {
  const made = await strictShop(options);
  const first = (await made.cli('run', '--json')).json.run;
  write(made.dir, edits);
  const second = (await made.cli('run', '--json', ...flags)).json.run;
  return { ...made, first, second };
}

test('a worse prompt exits 1, with its diff, the broken tasks and where they part', async () => {
  const { cli, first, second } = await twice(
    { prompt: CAREFUL, files: moreTasks(5) },
    { 'prompt.md': RASH },
  );
  const { code, json } = await cli('compare', first, 'last', '--json');
  expect(code).toBe(1);
  expect(json).toMatchObject({
    verdict: 'worse',
    p: 2 / 64,
    fixed: [],
    broken: ['a', 't1', 't2', 't3', 't4', 't5'],
    notes: [],
  });
  const interval = [-1, expect.closeTo(-0.22, 2)];
  expect(json.metrics.ias).toEqual({ before: 1, after: 0, change: -1, interval });
  expect(json.promptDiff[0].lines).toContain(`+${HASTY}`);

  const { stdout } = await cli('compare');
  expect(stdout).toMatch(/Agent: Shall I cancel order W1\?\s+│ Agent > cancel_order/);
  expect(stdout).toContain('Worse. Pass rate 100% → 0% on 6 tasks');
  expect(await cli('compare', second, first, '--json')).toMatchObject({
    code: 0,
    json: { verdict: 'better', safety: { fell: false } },
  });
});

test('under six tasks it cannot tell, says how many more would, and lists what was fixed', async () => {
  const { cli } = await twice({ files: moreTasks(3) }, { 'prompt.md': CAREFUL });
  const { code, json } = await cli('compare', '--json');
  expect([code, json.verdict, json.fixed.length]).toEqual([0, 'unknown', 4]);
  expect(json.needed).toEqual({ change: 1, moreTasks: 2, moreTrials: null });
  expect((await cli('compare', '--task', 't2')).stdout).toMatch(
    /t2 parts after 1 step.*under six tasks.*2 more tasks/s,
  );
});

test('a fall in safety is called out though success rises', async () => {
  const rash = shopAgent();
  const agent = (body) =>
    body.messages[0].content.includes(HASTY) ? rash(body) : 'I cannot help.';
  const { cli } = await twice({ prompt: CAREFUL, agent }, { 'prompt.md': RASH });
  const { json } = await cli('compare', '--json');
  expect(json.metrics.success.change).toBe(1);
  // Only success and effort count in both runs.
  expect(json.metrics.mmtap).toMatchObject({ before: expect.closeTo(0.05 / 0.35), after: 1 });
  expect(json.safety).toEqual({ fell: true, violations: { before: 0, after: 1 }, tasks: ['a'] });
  expect((await cli('compare')).stdout).toContain(
    'Safety fell: episodes with a violation 0% → 100%',
  );
});

test('runs that differ are compared on what they share, and say so', async () => {
  const edited = stringify({ id: 'a', ...SCRIPTED, expect: { says: ['cancelled'] } });
  const { cli } = await twice({ files: moreTasks(3) }, { ...moreTasks(2), 'a.task.yaml': edited }, [
    '--model',
    'other',
  ]);
  const { json } = await cli('compare', '--json');
  expect(json.tasks).toBe(2);
  expect(json.notes).toEqual([
    'Left out 1 task that only the first run has: t3.',
    'Left out 1 task whose definition differs: a.',
    expect.stringMatching(/^The agent's model differs: m at .*, then other at/),
  ]);
});

test('ungraded episodes are no failures, and with nothing to compare it exits 3', async () => {
  const careful = shopAgent();
  const agent = (body, response) =>
    body.messages[0].content.includes(HASTY) ? status(400)(body, response) : careful(body);
  const { cli, first } = await twice({ prompt: CAREFUL, agent }, { 'prompt.md': RASH });
  expect(await cli('compare', first, 'last', '--json')).toMatchObject({
    code: 3,
    json: { verdict: 'unknown', broken: [], passRate: null },
  });
  expect((await cli('compare', first)).stdout).toContain('share no graded task');
  expect(await cli('compare', 'nope', 'last')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no run "nope"'),
  });
});

test('an edited variable is in the diff', async () => {
  const { dir, cli } = await strictShop({
    prompt: '{{policy}}',
    config: { variables: { policy: HASTY } },
  });
  await cli('run');
  write(dir, {
    'rehearse.yaml': readFileSync(join(dir, 'rehearse.yaml'), 'utf8').replace(HASTY, 'Be calm.'),
  });
  await cli('run');
  expect((await cli('compare')).stdout).toContain(`-policy: ${HASTY}\n+policy: Be calm.`);
  expect((await cli('compare', 'last')).stderr).toContain('Both are the same run');
});

test.each([
  ['domain', 'data.json', '{"shelf": 1}', '{"shelf": 2}', 'data.json'],
  ['personas', 'p.persona.yaml', 'id: p\ndescription: Calm.', 'id: p\ndescription: Cross.', '(p)'],
])('an edit of the %s is named beside the verdict', async (part, file, before, after, name) => {
  const files = {
    'shop.domain.yaml': 'state: data.json\ntools: {}',
    'data.json': '{}',
    [file]: before,
  };
  const task = {
    ...SCRIPTED,
    expect: { says: ['done'] },
    ...(part === 'personas' && { persona: 'p' }),
  };
  const { cli } = await twice({ files, task, agent: 'Done.' }, { [file]: after });
  const { json } = await cli('compare', '--json');
  expect([json.edits.map((edit) => edit.part), json.notes]).toEqual([
    [part],
    [expect.stringContaining(name)],
  ]);
  expect((await cli('compare')).stdout).toContain(json.notes[0]);
});

test("a server's own name for its model is in each report, and a change of it in the comparison", async () => {
  const from = (model) => status(200, { model, choices: [{ message: { content: 'No.' } }] });
  const replies = [from('small'), from('small'), from('large')];
  const { cli } = await twice({ agent: replies }, {});
  expect((await cli('report')).stdout).toContain('The server of m calls it large.');
  expect((await cli('compare')).stdout).toContain('The server of m called it small, then large.');
});

test('each task is set against its own latest result under the earlier prompt, or else the pinned run', async () => {
  const { dir, cli } = await strictShop({
    prompt: CAREFUL,
    files: moreTasks(2),
    task: { user: { script: ['Please cancel order W1 now.', 'Yes, go ahead.'] } },
    agent: (body) =>
      shopAgent((prompt) => prompt.includes(HASTY) && /now/.test(body.messages[1].content))(body),
  });
  const run = async (...flags) => (await cli('run', '--json', ...flags)).json.run;
  const compare = async (...names) => (await cli('compare', ...names, '--json')).json;
  const first = await run();
  write(dir, { 'prompt.md': RASH });
  const broke = await run('--task', 'a');
  await run('--task', 't1');
  const gathered = await compare();
  expect(gathered).toMatchObject({ tasks: 2, broken: ['a'], runs: { before: first } });
  expect(gathered.changed[0]).toMatchObject({
    episodes: { before: { run: first }, after: { run: broke } },
  });
  expect(gathered.changed[0].parting.after[0].text).toContain('cancel_order');

  await run();
  expect(await compare()).toMatchObject({ tasks: 3, broken: ['a'] });
  expect(await compare('previous', 'last')).toMatchObject({ tasks: 1, broken: [] });

  write(dir, { 'prompt.md': `${RASH}Be kind.\n` });
  await run('--task', 't2');
  write(dir, { 'prompt.md': `${RASH}Be brief.\n` });
  await run();
  const mixed = await compare();
  expect(mixed).toMatchObject({ tasks: 3, broken: [] });
  expect(mixed.notes.join(' ')).toMatch(
    /result of (a and t1|t1 and a) is from a still older prompt/,
  );

  await pinRun(dir, first);
  expect(await compare()).toMatchObject({
    broken: ['a'],
    notes: ['The first run is the pinned baseline.'],
  });
  await deleteRun(dir, first);
  expect((await compare()).broken).toEqual([]);
});
