import { copyFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { runFile } from '../../src/store/paths';
import { listRuns, pinRun } from '../../src/store/runs';
import { findingsOf } from '../../src/views/diagnostics/suite-findings';
import { showCounts, showTaskMark } from '../../src/views/marks';
import { branchesOf } from '../../src/views/runs-view/nodes';
import { rerunOf } from '../../src/views/standing';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { status } from '../support/model-server';
import { askerOf, sweepable, task, verdicts } from '../support/sweep';
import { write } from '../support/workspace';
import { editorOn } from './support';

test('an edit makes exactly those results stale that it concerns', async () => {
  const { dir, sweep, edit, files } = await sweepable({ tasks: 2 });
  const persona = 'id: odd\ndescription: Odd.\n';
  write(dir, { 'odd.persona.yaml': persona });
  await sweep('--persona', 'none,odd', '--modality', 'text,voice');
  const editor = editorOn(dir);
  const staleAfter = async (file, change) => {
    edit(file, change);
    const { results } = await editor.state();
    write(dir, { ...files, 'odd.persona.yaml': persona });
    expect(results).toHaveLength(8);
    return results.flatMap(({ stale, id }) => (stale ? id : [])).sort();
  };
  const only = (part) => Array(4).fill(expect.stringContaining(part));
  const withFirst = (more) => () => stringify({ tasks: [{ ...task('t0'), ...more }, task('t1')] });

  expect(await staleAfter('prompt.md', (text) => `${text} Be kind.`)).toHaveLength(8);
  expect(await staleAfter('odd.persona.yaml', (text) => text.replace('Odd', 'Even'))).toEqual(
    only('/odd/'),
  );
  expect(await staleAfter('rehearse.yaml', (text) => `${text}voice: { two_way: true }\n`)).toEqual(
    only('/voice/'),
  );
  expect(await staleAfter('a.task.yaml', withFirst({ expect: { says: ['over'] } }))).toEqual(
    only('t0/'),
  );
  expect(await staleAfter('a.task.yaml', withFirst({ description: 'New.', tags: ['x'] }))).toEqual(
    [],
  );
  expect(await staleAfter('rehearse.yaml', (text) => `${text}sweep: { trials: 3 }\n`)).toEqual([]);
});

test('a resumed sweep still asks afresh, and its results are newer than a run in between', async () => {
  let reply = 'It is done.';
  const { dir, sweep, calls } = await sweepable({ agent: [() => reply] });
  await sweep();
  const { json } = await sweep('--no-cache', '--max-calls', '2');
  await rehearse(['run', dir]);
  reply = 'No.';
  const before = calls.length;
  const resumed = await rehearse(['sweep', dir, '--json', '--resume']);
  expect([verdicts(resumed), calls.length - before]).toEqual(['ppf', 1]);
  expect(resumed.stderr).toMatch(/without the cache.*It stops at 2 calls/s);
  const { results } = await editorOn(dir).state();
  expect(results[0]).toMatchObject({ task: 't2', verdict: 'failed', run: json.run });
});

test('a sweep of chosen conditions plays those, and not their axes crossed', async () => {
  const { dir } = await sweepable({ config: { sweep: { personas: ['easy'], trials: 2 } } });
  const editor = editorOn(dir);
  const cell = (persona, modality) => ({ task: 't0', persona, modality, injection: 'none' });
  const selection = { tasks: ['t0', 't1'], cells: [cell('none', 'text'), cell('hard', 'voice')] };
  await editor.ask('sweep', { request: { selection } });
  const { json } = await rehearse(['report', '--suite', dir, '--json']);
  expect(json.episodes.map(({ id, verdict }) => `${id} ${verdict}`)).toEqual(
    ['t0/none/text', 't0/hard/voice', 't1/easy/text'].flatMap((cell) =>
      [0, 1].map((trial) => `${cell}/none/${trial} passed`),
    ),
  );
});

test.for([
  ['in its own file', false, 1],
  ['as a new run once the prompt has been edited', true, 2],
])('a run that a server cut short is resumed %s', async ([, isEdited, runs]) => {
  let isDown = true;
  const agent = (body, response) =>
    isDown && askerOf(body) === 't2' ? status(400)(body, response) : 'It is done.';
  const { dir, calls, edit } = await sweepable({ agent: [agent] });
  const { json } = await rehearse(['run', dir, '--json', '--concurrency', '1']);
  const editor = editorOn(dir);
  expect((await editor.rows()).rows[0].counts).toMatchObject({ passed: 2, left: 1 });
  isDown = false;
  if (isEdited) edit('prompt.md', (text) => `${text} Be kind.`);
  const before = calls.length;
  await editor.ask('resume', { resume: json.run });
  expect(calls.slice(before).map(askerOf)).toEqual(['t2']);
  await expect(editor.ask('resume', { resume: json.run })).rejects.toThrow('nothing left');
  expect(await listRuns(dir)).toHaveLength(runs);
  expect((await editor.state()).results.map(({ verdict }) => verdict)).toEqual(
    Array(3).fill('passed'),
  );
});

test('a stop while the reader is being asked leaves the earlier verdict', async () => {
  const cancel = new AbortController();
  let hangs = false;
  const judge = () => {
    if (!hangs) return JSON.stringify({ rulings: [] });
    return cancel.abort();
  };
  const { dir, edit } = await sweepable({ tasks: 1, judge: [judge] });
  await rehearse(['run', dir]);
  edit('a.task.yaml', () => stringify({ ...task('t0'), expect: { judge: ['It is polite.'] } }));
  hangs = true;
  const editor = editorOn(dir);
  await editor.ask('run', { selection: {} }, { signal: cancel.signal });
  expect((await editor.state()).results).toMatchObject([{ verdict: 'passed', stale: true }]);
});

test("a failure from a terminal outlasts an offline pass, and is played again with that run's seed and model", async () => {
  const { dir, server } = await sweepable({ tasks: 1, agent: ['No.'], config: { models: {} } });
  await rehearse(['run', dir, '--model', 'm', '--base-url', server.url, '--seed', '7']);
  await rehearse(['run', dir]);
  const { outline, results } = await editorOn(dir).state();
  expect(rerunOf(results[0], false, outline)).toMatchObject({
    seed: 7,
    flags: { model: 'm', baseUrl: server.url },
  });
  const selected = { ...outline, models: { agent: 'another' } };
  expect(rerunOf(results[0], true, selected).flags).toBeUndefined();
});

test('a cause outlasts another run of the same prompt, and a fix is told of it', async () => {
  const { dir, cli, server } = await strictShop({ fix: ['{}'] });
  await cli('run');
  await cli('blame');
  const { json } = await cli('run', '--json');
  const [result] = (await editorOn(dir).state()).results;
  expect(result).toMatchObject({ run: json.run, blame: { causes: [{ line: 5 }] } });
  await cli('fix');
  const sent = server.requests.fix[0].messages.map(({ content }) => content).join('');
  expect(sent.match(/busy people/g)).toHaveLength(2);
});

test('runs are listed under the edit that made their prompt, and one that cannot be opened is named', async () => {
  const { dir, edit } = await sweepable({
    agent: [(body) => (askerOf(body) === 't1' ? 'No.' : 'Done.')],
  });
  const { json } = await rehearse(['run', dir, '--json']);
  edit('prompt.md', (text) => text.replace('the agent', 'a kind agent'));
  await rehearse(['run', dir, '--task', 't0']);
  await rehearse(['sweep', dir, '--model', 'offline', '--task', 't2']);
  copyFileSync(runFile(dir, json.run), runFile(dir, 'copy'));
  writeFileSync(runFile(dir, 'notes'), 'Not a run.\n');
  const editor = editorOn(dir);
  const lines = (branches, indent = '') =>
    branches.flatMap(({ label, description = '', children = [] }) => [
      `${indent}${label.replace(/^.*\d:\d+ · /, '')} ${description}`.trimEnd(),
      ...lines(children, '  '),
    ]);
  const tree = async (limit) =>
    lines(
      branchesOf([{ dir, ...(await editor.rows(limit)) }], {
        isWriting: () => false,
        liveRun() {},
      }),
    );
  expect(await tree(50)).toEqual([
    '+ a kind  − the',
    '  offline: 1 passed Sweep of t2',
    '  1 passed m · t0',
    'First prompt',
    '  2 passed, 1 failed m · 3 tasks',
    '  2 passed, 1 failed m · 3 tasks',
    'Cannot be opened notes',
  ]);
  expect(await tree(1)).toEqual([
    'No edit in these runs',
    '  offline: 1 passed Sweep of t2',
    'Show older runs (4 more)',
  ]);
});

test('a failure outlasts a cached pass, another model and a server error, but not a fair try', async () => {
  let reply = 'It is done.';
  const { dir, sweep, server } = await sweepable({
    tasks: 1,
    agent: [(...request) => (reply ? reply : status(400)(...request))],
  });
  const editor = editorOn(dir);
  const after = async (work) => {
    await work;
    return (await editor.state()).results.map(({ verdict }) => verdict).join();
  };
  expect(await after(sweep())).toBe('passed');
  reply = 'No.';
  expect(await after(rehearse(['run', dir]))).toBe('failed');
  expect(await after(sweep())).toBe('failed');
  reply = undefined;
  expect(await after(rehearse(['run', dir]))).toBe('failed');
  reply = 'It is done.';
  expect(await after(rehearse(['run', dir, '--model', 'big', '--base-url', server.url]))).toBe(
    'failed',
  );
  expect(await after(rehearse(['run', dir, '--model', 'offline', '--persona', 'none,easy']))).toBe(
    'failed',
  );
  expect(await after(rehearse(['run', dir]))).toBe('passed');
});

test('playing failures again, or raising the timeout, does not change what an edit did', async () => {
  let failing = ['t0'];
  const agent = (body) => (failing.includes(askerOf(body)) ? 'No.' : 'It is done.');
  const { dir, edit } = await sweepable({ agent: [agent] });
  const run = async (...flags) => (await rehearse(['run', dir, '--json', ...flags])).json.run;
  const editor = editorOn(dir);
  const first = await run();
  edit('prompt.md', (text) => `${text} Be kind.`);
  failing = ['t1'];
  await run();
  failing = [];
  edit('rehearse.yaml', (text) => `${text}limits: { timeout: 400 }\n`);
  const last = await run('--task', 't1');
  const change = { fixed: ['t0'], broken: ['t1'], edited: [] };
  expect(await editor.ask('change')).toMatchObject(change);
  await pinRun(dir, last);
  await expect(editor.ask('compare', { after: first })).rejects.toThrow('No earlier run');
});

test('a mark makes no result stale, and turns its failures from errors into notes', async () => {
  const agent = [(body) => (askerOf(body) === 't2' ? 'It is done.' : 'No.')];
  const { dir, edit } = await sweepable({ agent });
  await rehearse(['run', dir]);
  const marks = [{ skip: 'Later' }, { known_failure: 'Bug' }, { known_failure: 'Old' }];
  edit('a.task.yaml', () => stringify(marks.map((mark, at) => ({ ...task(`t${at}`), ...mark }))));
  const state = await editorOn(dir).state();
  expect(state.results.map(({ stale }) => stale)).toEqual([false, false, false]);
  expect(showCounts(state.results)).toBe('1 passed, 0 failed, 1 known to fail, 1 skipped');
  expect(state.outline.tasks.map(showTaskMark)).toEqual([
    'Skipped: Later',
    'Known failure: Bug',
    'Known failure: Old',
  ]);
  expect(findingsOf(state).filter(({ file }) => file === 'a.task.yaml')).toMatchObject([
    { severity: 'info', message: expect.stringContaining('Failed (skipped)') },
    { severity: 'info', message: expect.stringContaining('Failed (known failure)') },
    { severity: 'warning', message: 't2 now passes, so remove its known_failure: Old.' },
  ]);
});
