import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rehearse } from '../../support/cli';
import { HASTY } from '../../support/loop';
import { status } from '../../support/model-server';
import { workspace, write } from '../../support/workspace';
import { BASELINE, gated, RASH, rash, tasksFile, worsened } from './support';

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
  const fromElsewhere = await rehearse(['compare', join(dir, BASELINE)], { cwd: workspace({}) });
  expect(fromElsewhere.code).toBe(1);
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
