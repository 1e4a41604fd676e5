import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compare } from '../../../src/index';
import { listRuns } from '../../../src/store/runs';
import { HASTY } from '../../support/loop';
import { status } from '../../support/model-server';
import { write } from '../../support/workspace';
import { editorOn } from '../../views/support';
import { BASELINE, CAREFUL, gated, rash, refuses, tasksFile, worsened } from './support';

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
