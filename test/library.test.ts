import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blame, compare, report, run, SetupError, score, sweep } from '../src/index';
import { promptOf, strictShop } from './support/loop';
import { sweepable } from './support/sweep';
import { workspace, write } from './support/workspace';

const withoutVersion = ({ json: { version: _, ...document } }) => document;
const asPrinted = (result) => JSON.parse(JSON.stringify(result));

test('blame gives what the command prints, and a dry run calls no model', async () => {
  const { dir, cli, server } = await strictShop();
  await run(dir);
  const calls = server.requests.agent.length;
  expect(await blame(dir, 'last', { dryRun: true })).toEqual(
    withoutVersion(await cli('blame', '--dry-run', '--json')),
  );
  expect(server.requests.agent).toHaveLength(calls);
  expect(asPrinted(await blame(dir))).toEqual(withoutVersion(await cli('blame', '--json')));
});

test('compare has the defaults and the refusals of the command', async () => {
  const { dir, cli } = await strictShop();
  const first = await run(dir);
  await expect(compare(dir, first.run)).rejects.toThrow('Both are the same run');
  write(dir, { 'prompt.md': promptOf(8) });
  await run(dir);
  expect(asPrinted(await compare(dir))).toEqual(withoutVersion(await cli('compare', '--json')));
});

test('a sweep is estimated, stopped at its limit, resumed and reported', async () => {
  const { dir, calls } = await sweepable();
  expect(await sweep(dir, { dryRun: true })).toMatchObject({ dryRun: true, episodes: 3 });
  expect(calls).toHaveLength(0);
  expect(await sweep(dir, { maxCalls: 1, concurrency: 1 })).toMatchObject({
    stopped: expect.any(String),
    spent: { calls: 1 },
  });
  expect(await sweep(dir, { resume: true, maxCalls: 9 })).toMatchObject({
    summary: { passed: 3 },
    spent: { calls: 2 },
  });

  const out = join(dir, 'out/results.xml');
  const text = await report(dir, 'last', { out });
  expect(text).toContain('<testsuite');
  expect(readFileSync(out, 'utf8')).toBe(text);
  await expect(report(dir, 'last', { out: join(dir, 'prompt.md') })).rejects.toThrow(
    'belongs to the suite',
  );
  await expect(report(dir, 'last', { out: join(dir, 'prompt.md/x.md') })).rejects.toThrow(
    'Cannot write',
  );
});

test('score grades a log against a task, and stores it in the suite', async () => {
  const { dir } = await sweepable();
  const messages = [
    { role: 'user', content: 'I am t0.' },
    { role: 'assistant', content: 'It is done.' },
  ];
  const file = join(workspace({ 'log.json': JSON.stringify(messages) }), 'log.json');
  const scored = await score(file, { suite: dir, task: 't0' });
  expect(scored.episodes).toMatchObject([{ task: 't0', verdict: 'passed' }]);
  expect(await report(dir, scored.run, { format: 'csv' })).toContain('t0');
});

test('an error carries its remedy as data, and words it as an option', async () => {
  const { dir } = await sweepable();
  const error = await sweep(dir, { maxCost: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error).toMatchObject({
    remedy: 'limit-calls',
    message: expect.stringContaining('option maxCalls'),
  });
});

test.each([
  { maxCalls: Number.NaN },
  { trials: 0 },
  { shard: { index: 3, of: 2 } },
  { modalities: ['video'] },
  { tasks: 't0' },
  { judge: 'small' },
  { judge: [] },
])('%j is refused before any call', async (options) => {
  const { dir, calls } = await sweepable();
  await expect(sweep(dir, options)).rejects.toThrow(`The option ${Object.keys(options)[0]}`);
  expect(calls).toHaveLength(0);
});

test.each([
  [run, { task: 't0' }, 'Unknown option "task". Did you mean "tasks"?'],
  [run, { dryRun: true }, 'Unknown option "dryRun"'],
  [run, { maxCost: 1 }, 'Unknown option "maxCost"'],
  [sweep, { noCache: true }, 'Unknown option "noCache"'],
  [score, { model: 'small' }, 'Unknown option "model"'],
])('an option that would have no effect is refused: %# %j', async (call, options, message) => {
  const { dir, calls } = await sweepable();
  await expect(call(dir, options)).rejects.toThrow(message);
  expect(calls).toHaveLength(0);
});

test('blame takes the options of the run, in which concurrency may have no limit', async () => {
  const { dir } = await strictShop();
  const options = { trials: 1, concurrency: Infinity, onEvent() {}, maxCost: undefined };
  await run(dir, options);
  expect(await blame(dir, 'last', { ...options, dryRun: true })).toMatchObject({ dryRun: true });
});

test("a sweep's dry run gives the notices that the command prints", async () => {
  const { dir } = await sweepable();
  const notices = [];
  await sweep(dir, { dryRun: true, resume: true, onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual(['There is no sweep to resume, so this is a new one.']);
});

test('runs in a folder that is no suite are compared and reported', async () => {
  const { dir } = await sweepable();
  const [first, second] = [await run(dir), await run(dir)];
  const plain = workspace({});
  cpSync(join(dir, '.rehearse'), join(plain, '.rehearse'), { recursive: true });
  expect(await compare(plain, first.run)).toMatchObject({ runs: { after: second.run } });
  expect(await report(plain)).toContain(second.run);
});
