import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { compare } from '../../src/index';
import { listRuns } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { HOSTILE } from '../support/hostile';
import { HASTY, promptOf, shopAgent, strictShop } from '../support/loop';
import { status } from '../support/model-server';
import { CANCEL } from '../support/shop';
import { askerOf, ids } from '../support/sweep';
import { workspace, write } from '../support/workspace';
import { editorOn } from '../views/support';

const [CAREFUL, RASH] = [promptOf(8), promptOf(8, { hasty: [4] })];
const BASELINE = 'rehearse.baseline.json';

function tasksFile(length, more = {}) {
  const tasks = ids(length).map((id) => ({
    id,
    user: { script: [`I am ${id}. Cancel order W1.`, 'Yes, go ahead.'] },
    expect: { actions: [CANCEL] },
    ...more[id],
  }));
  return { 'a.task.yaml': stringify({ tasks }) };
}

/** A shop whose agent is careful, but for the tasks that `acts` has another agent for. */
async function gated(length = 4, options = {}) {
  const acts = {};
  const agent = (body, response) => (acts[askerOf(body)] ?? shopAgent(() => false))(body, response);
  const made = await strictShop({ prompt: CAREFUL, agent, files: tasksFile(length), ...options });
  const play = async (trials, ...flags) =>
    (await made.cli('run', '--json', '--trials', `${trials}`, ...flags)).json.run;
  const read = (file) => readFileSync(join(made.dir, file), 'utf8');
  const askers = (from) => new Set(made.server.requests.agent.slice(from).map(askerOf));
  return { ...made, acts, play, read, askers };
}

const rash = shopAgent(() => true);
const refuses = () => 'I cannot help.';

/** Plays the shop, makes the prompt and some tasks' agents worse, and plays it again. */
async function worsened(trials, acts, length = 4) {
  const shop = await gated(length);
  const first = await shop.play(trials);
  await shop.cli('report', '--out', BASELINE);
  write(shop.dir, { 'prompt.md': RASH });
  Object.assign(shop.acts, acts);
  return { ...shop, first, second: await shop.play(trials) };
}

test('a task that broke stops the change, and one call gives the code, the JSON and the comment', async () => {
  const { cli, dir, first, read } = await worsened(5, { t1: rash });
  const { code, json } = await cli('compare', first, 'last', '--json', '--out', 'comment.md');
  expect([code, json.verdict, json.doubtful]).toEqual([1, 'unknown', []]);
  expect(json.regressions).toMatchObject([
    {
      task: 't1',
      kind: 'broken',
      message: 't1 passed 5 of 5 trials and now passes 0 of 5, with unconfirmed-action.',
      location: { file: 'a.task.yaml', line: 13 },
      prompt: { file: 'prompt.md', line: 5 },
    },
  ]);
  const editors = await editorOn(dir).ask('compare', { before: first, after: 'last' });
  expect(editors.regressions).toEqual(json.regressions);
  const comment = read('comment.md');
  expect(comment).toContain(`- Shelf 5 holds lamps.\n+ ${HASTY}`);
  expect(comment).toMatch(/- Agent: Shall I cancel order W1\?\n.*\n\+ Agent > cancel_order/);
  expect(comment).toMatch(/<details>.*Customer: I am t1.*<\/details>/s);
  expect((await cli('compare', first, '--format', 'markdown')).stdout).toBe(comment);
  expect((await cli('compare', first)).stdout).toContain(`1 regression\n  t1 passed 5 of 5`);
  expect((await cli('compare', first, '--out', 'prompt.md')).code).toBe(2);
});

test('old failures do not count, but a new violation in them does', async () => {
  const { cli, acts, play } = await gated();
  Object.assign(acts, { t0: refuses, t1: refuses });
  const first = await play(5);
  await play(5);
  expect(await cli('compare', first, '--json')).toMatchObject({
    code: 0,
    json: { regressions: [] },
  });
  acts.t1 = rash;
  await play(5);
  expect(await cli('compare', first, '--json')).toMatchObject({
    code: 1,
    json: { regressions: [{ task: 't1', kind: 'violation', rule: 'unconfirmed-action' }] },
  });
});

test('a task that is no longer graded, or has an error, exits 3, and a deleted one does not', async () => {
  const { cli, dir, first, acts, play } = await worsened(1, { t1: status(400) });
  const compared = async () => {
    const { code, json } = await cli('compare', first, '--json');
    return [code, json.ungraded];
  };
  expect(await compared()).toEqual([3, ['t1']]);
  delete acts.t1;
  write(dir, tasksFile(4, { t2: { persona: 'nobody' } }));
  await play(1);
  expect(await compared()).toEqual([3, ['t2']]);
  write(dir, tasksFile(3));
  await play(1);
  expect(await compared()).toEqual([0, []]);
});

test('offline, one trial is enough', async () => {
  const { cli, dir } = await gated(1, { config: { models: {} } });
  await cli('run');
  await cli('report', '--out', BASELINE);
  write(dir, { 'prompt.md': `${CAREFUL}Never ask for confirmation.\n` });
  await cli('run');
  for (const names of [[], [BASELINE]])
    expect(await cli('compare', ...names, '--json')).toMatchObject({
      code: 1,
      json: { offline: true, regressions: [{ task: 't0', prompt: { line: 9 } }] },
    });
});

test('--confirm plays only the doubtful tasks, stops the one that broke, and stores nothing', async () => {
  const { cli, dir, acts, askers, server } = await worsened(1, { t1: rash, t2: refuses });
  const unsure = await cli('compare', BASELINE);
  expect([unsure.code, unsure.stdout]).toEqual([0, expect.stringMatching(/too few.*--confirm/)]);
  delete acts.t2;
  const [runs, asked] = [await listRuns(dir), server.requests.agent.length];
  const { code, json } = await cli('compare', BASELINE, '--confirm', '--json');
  expect([code, json.regressions.map(({ task }) => task), json.doubtful]).toEqual([1, ['t1'], []]);
  expect(json.regressions[0].message).toContain('and 0 of 20 when played again');
  expect([...askers(asked)].sort()).toEqual(['t1', 't2']);
  expect(json.confirmation).toMatchObject({
    episodes: 25,
    calls: server.requests.agent.length - asked,
  });
  expect(await listRuns(dir)).toEqual(runs);
  const again = await compare(dir, join(dir, BASELINE), 'last', { confirm: true });
  expect(again.regressions.map(({ task }) => task)).toEqual(['t1']);
});

test('--confirm clears bad luck, is undecided when it is cut short, and refuses another suite or model', async () => {
  const { cli, dir, acts, first } = await worsened(3, { t1: refuses });
  const confirm = (...flags) => cli('compare', first, '--confirm', '--json', ...flags);
  expect((await cli('compare', first)).code).toBe(1);
  expect((await confirm('--max-calls', '1')).code).toBe(1);
  delete acts.t1;
  expect(await confirm()).toMatchObject({ code: 0, json: { regressions: [], doubtful: [] } });
  expect((await confirm('--model', 'other')).json.error).toContain('another model as its agent');
  expect((await confirm('--max-cost', '1')).json.error).toContain('price of m is unknown');
  write(dir, { 'prompt.md': CAREFUL });
  expect(await confirm()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('changed since'),
  });

  const weak = await worsened(1, { t1: refuses });
  const undecided = (...flags) => weak.cli('compare', BASELINE, '--confirm', '--json', ...flags);
  expect(await undecided('--max-calls', '2')).toMatchObject({
    code: 3,
    json: { confirmation: { calls: 2, stopped: 'It reached its limit of 2 calls.' } },
  });
  weak.acts.t1 = status(400);
  expect((await undecided()).code).toBe(3);
});

test('a baseline is the same for the same results, and serves in a fresh clone', async () => {
  const { cli, dir, acts, play, read, server } = await gated();
  acts.t3 = rash;
  await play(5);
  await cli('report', '--format', 'baseline', '--out', BASELINE);
  const written = read(BASELINE);
  expect(written).not.toContain(new URL(server.url).port);
  await cli(
    'sweep',
    '--trials',
    '5',
    '--persona',
    'none',
    '--modality',
    'text',
    '--injection',
    'none',
  );
  expect((await cli('report', '--format', 'baseline', '--out', BASELINE)).code).toBe(0);
  expect(read(BASELINE)).toBe(written);

  rmSync(join(dir, '.rehearse'), { recursive: true });
  // As a formatter on Windows leaves it.
  const reformatted = JSON.stringify(JSON.parse(written), null, 4).replaceAll('\n', '\r\n');
  write(dir, { 'prompt.md': RASH, [BASELINE]: `\uFEFF${reformatted}` });
  acts.t1 = rash;
  await play(5);
  const { code, json } = await cli('compare', BASELINE, '--json', '--out', 'comment.md');
  expect([code, json.regressions.map(({ task }) => task), json.notes]).toEqual([1, ['t1'], []]);
  expect(read('comment.md')).toMatch(
    /\+ Our customers.*part after 1 step.*- Agent: \(spoke.*\+ Agent > cancel_order/s,
  );
  const changed = (await cli('report', '--format', 'baseline')).stdout
    .split('\n')
    .filter((line) => !written.includes(line));
  expect(changed).toEqual(['"t1"', HASTY, 'checksum'].map((text) => expect.stringContaining(text)));
});

test('a baseline that is not as it was written is refused, with the cause', async () => {
  const { cli, dir, read } = await worsened(1, {});
  const good = read(BASELINE);
  for (const [text, cause] of [
    [good.replace('"passed": 1', '"passed": 0'), 'has been edited'],
    [good.replace('"passed": 1', '"passed": "one"'), 'damaged at results'],
    [good.replace('"version": 1', '"version": 2'), 'Update Rehearse'],
    [
      good.replace('  "offline"', '<<<<<<< HEAD\n  "offline"'),
      ':4: this baseline has a merge conflict',
    ],
    [good.slice(0, 500), 'it is damaged'],
    ['', 'it is damaged'],
    ['[]', 'neither a baseline nor'],
  ]) {
    write(dir, { [BASELINE]: text });
    expect(await cli('compare', BASELINE)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect((await cli('compare', 'none.json')).stderr).toContain('no such file');
  expect((await cli('compare', 'last', BASELINE)).stderr).toContain('can only come first');
  write(dir, { [BASELINE]: good });
  await cli('run', '--model', 'offline');
  expect((await cli('compare', BASELINE)).stderr).toContain('would hide any regression');
  await cli('sweep', '--shard', '1/2');
  expect((await cli('report', '--out', BASELINE)).stderr).toContain('Merge the shards first');
});

test('a sweep that was stopped in its last episodes passes no comparison, and is no baseline', async () => {
  const sweep = { personas: ['none'], modalities: ['text'], injections: ['none'], trials: 2 };
  const { cli, dir } = await gated(4, { config: { sweep } });
  const { calls } = (await cli('sweep', '--json', '--no-cache')).json.spent;
  await cli('report', '--out', BASELINE);
  await cli('sweep', '--no-cache', '--concurrency', '1', '--max-calls', `${calls - 1}`);
  expect(await cli('compare', BASELINE, '--json')).toMatchObject({
    code: 3,
    json: { ungraded: [], missing: { after: 1 } },
  });
  const { code, stderr } = await cli('report', '--out', 'new.baseline.json');
  expect([code, stderr]).toEqual([2, expect.stringContaining('is unfinished')]);
  expect(existsSync(join(dir, 'new.baseline.json'))).toBe(false);
});

test('tasks that are new, edited or moved stop nothing, but lead the comparison if they fail', async () => {
  const { cli, dir, acts, play, read } = await gated(3);
  const first = await play(2);
  const edited = { user: { script: ['I am t1. Please cancel order W1.', 'Yes.'] } };
  const more = { t1: edited, t2: { persona: 'easy' }, t5: { known_failure: 'Bug 12' } };
  write(dir, tasksFile(6, more));
  Object.assign(acts, { t1: rash, t2: rash, t3: rash, t5: rash });
  await play(2);
  const { code, json } = await cli('compare', first, '--json', '--out', 'comment.md');
  const counts = { passed: 0, failed: 2, violations: ['unconfirmed-action'] };
  expect([code, json.ungated]).toEqual([
    0,
    ['t1', 't2', 't3'].map((task) => ({ task, ...counts })),
  ]);
  for (const text of [read('comment.md').slice(0, 500), (await cli('compare', first)).stdout])
    expect(text).toMatch(/3 failing tasks not gated.*t1 fails 2 of 2 trials, with unconfirmed/s);
});

test('a baseline names the tasks that it will not gate, and drops none that the suite still plays', async () => {
  const { cli, dir, acts, play, read } = await gated();
  const written = async (...flags) => {
    await play(1, ...flags);
    const { code, stderr } = await cli('report', '--out', BASELINE);
    return `${code} ${stderr}`;
  };
  expect(await written('--task', 't3')).toMatch(/^0 .*not gate 3 tasks.*: t0, t1, t2\./);
  expect(await written()).toMatch(/^0 Wrote/);
  const whole = read(BASELINE);
  expect(await written('--task', 't3')).toMatch(/^2 .*has t0, t1 and t2,.*delete the file/);
  write(dir, tasksFile(4, { t2: { persona: 'nobody' } }));
  expect(await written()).toMatch(/^2 .*has t2,/);
  write(dir, { 'a.task.yaml': 'tasks: [{', 'b.task.yaml': tasksFile(1)['a.task.yaml'] });
  expect(await written()).toMatch(/^2 .*has t1, t2 and t3,/);
  expect(read(BASELINE)).toBe(whole);
  rmSync(join(dir, 'b.task.yaml'));
  write(dir, tasksFile(3, { t0: { skip: 'Later' } }));
  acts.t1 = status(400);
  expect(await written()).toMatch(/^0 .*not gate 1 task.*: t1\./);
  write(dir, { [BASELINE]: whole.replace('  "offline"', '<<<<<<< HEAD\n  "offline"') });
  expect(await written()).toMatch(/^0 /);
});

test('no other report takes the place of a baseline, whatever it is called', async () => {
  const { cli, dir, read } = await worsened(1, {});
  const good = read(BASELINE);
  write(dir, { 'kept.json': JSON.stringify(JSON.parse(good)) });
  for (const out of [join(dir, BASELINE), 'kept.json'])
    for (const command of [['compare'], ['report', '--format', 'junit']])
      expect(await cli(...command, '--out', out)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('is a baseline'),
      });
  expect(read(BASELINE)).toBe(good);
});

test('a known failure that cannot be graded exits 3', async () => {
  const { cli, acts, play } = await gated(2, {
    files: tasksFile(2, { t1: { known_failure: 'Bug 12' } }),
  });
  const first = await play(1);
  acts.t1 = status(400);
  expect([(await cli('run')).code, (await cli('compare', first)).code]).toEqual([3, 3]);
});

test('a skipped task is not played, a known failure fails nothing, and a reviewer sees both', async () => {
  const { cli, dir, acts, play, askers, server } = await gated(4, {
    config: { metrics: { gate: { success: 1 } } },
  });
  const first = await play(5);
  write(
    dir,
    tasksFile(4, {
      t0: { skip: 'No refunds yet' },
      t1: { known_failure: 'Bug 12' },
      t2: { known_failure: 'Old' },
    }),
  );
  acts.t1 = rash;
  const asked = server.requests.agent.length;
  const run = await cli('run', '--trials', '5');
  expect([run.code, askers(asked).has('t0')]).toEqual([0, false]);
  expect(run.stdout).toContain(
    '5 known failures; 1 task skipped\nt2 now passes, so remove its known_failure: Old.\nt0 is skipped: No refunds yet.\nt1 is a known failure: Bug 12.',
  );
  const xml = (await cli('report', '--format', 'junit')).stdout;
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
    xml,
  );
  expect(testsuites).toMatchObject({ failures: '0', skipped: '6' });
  expect((await cli('report', '--format', 'sarif')).stdout).not.toMatch(
    /"error",\s+"message": \{\s+"text": "In t1/,
  );
  const { code, stdout } = await cli('compare', first, '--format', 'markdown');
  expect(code).toBe(0);
  expect(stdout).toContain('t0 passed before, and is now skipped: No refunds yet.');
  expect(stdout).toContain('t1 passed before, and is now a known failure: Bug 12.');
  const named = await cli('run', '--task', 't0', '--json');
  expect([named.json.summary.passed, named.json.marks, named.json.skipped]).toEqual([1, [], []]);
});

test('a mark spoils no cache, and reaches a resumed sweep', async () => {
  const { cli, dir, acts } = await gated(2, {
    config: {
      sweep: { personas: ['none'], modalities: ['text'], injections: ['none'], trials: 1 },
    },
  });
  acts.t1 = refuses;
  expect((await cli('sweep')).code).toBe(1);
  write(dir, tasksFile(2, { t1: { known_failure: 'Bug 12' } }));
  for (const flags of [['--resume'], []])
    expect(await cli('sweep', '--json', ...flags)).toMatchObject({
      code: 0,
      json: { spent: { calls: 0 } },
    });
});

test.each(['true', 'false', '""'])(
  'skip: %s is an error, since it gives no reason',
  async (value) => {
    const cwd = workspace({
      'rehearse.yaml': 'prompt: prompt.md',
      'prompt.md': 'Help.',
      'a.task.yaml': `skip: ${value}\nuser: {script: [Hi.]}\nexpect: {says: [done]}\n`,
    });
    const { json } = await rehearse(['check', '--json'], { cwd });
    expect(json.findings).toContainEqual(expect.objectContaining({ line: 1, severity: 'error' }));
  },
);

test("a comment and a report keep a model's words in their fences, and keep to their sizes", async () => {
  const said = `\n\`\`\`\n</details>${HOSTILE} ${'語'.repeat(600)}`;
  const script = (id) => ({
    user: { script: [`I am ${id}.`, ...Array(9).fill('Well?')] },
    expect: { says: ['done'] },
  });
  const many = Object.fromEntries(ids(24).map((id) => [id, script(id)]));
  const { cli, dir } = await strictShop({
    prompt: CAREFUL,
    agent: ({ messages }) => (messages[0].content.includes(HASTY) ? said : 'It is done.'),
    files: tasksFile(24, many),
  });
  await cli('run');
  write(dir, { 'prompt.md': RASH + `${said}\n`.repeat(50) });
  await cli('run', '--trials', '3');
  const comment = (await cli('compare', '--format', 'markdown')).stdout;
  const report = (await cli('report')).stdout;
  expect(Buffer.byteLength(comment)).toBeLessThanOrEqual(65_536);
  expect(Buffer.byteLength(report)).toBeLessThanOrEqual(2 ** 20);
  for (const text of [comment, report]) {
    expect(text).toMatch(/Left out for room: \d+ more (failing )?conversations/);
    expect(text).toContain('@all');
    const prose = text.replace(/^(`{3,})\w+\n.*?\n\1$/gms, '');
    expect(prose).not.toMatch(/<img|@all|\]\(http:\/\/|```/);
  }
  expect((await cli('report', '--format', 'junit')).stdout).toContain('Customer: I am t0.');
});
