import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runFile } from '../../../src/store/paths';
import { listRuns } from '../../../src/store/runs';
import { rehearse } from '../../support/cli';
import { status } from '../../support/model-server';
import { sweepable, verdicts } from '../../support/sweep';
import { workspace } from '../../support/workspace';

const AXES = ['--modality', 'text,voice', '--trials', '2', '--seed', '3', '--json'];
const parcels = (files) => workspace(files, 'examples/parcels');

/** Each shard runs in a checkout of its own, as on a CI runner. */
async function shard(part, { files, flags = [] } = {}) {
  const dir = parcels(files);
  const { json } = await rehearse(['sweep', dir, ...AXES, '--shard', part, ...flags]);
  return { json, file: runFile(dir, json.run) };
}

const merge = (dir, ...sources) => rehearse(['merge', ...sources, '--suite', dir, '--json']);

test('merged shards equal the unsharded run', async () => {
  const shards = await Promise.all(['2/3', '1/3', '3/3'].map((part) => shard(part)));
  expect(shards.map(({ json }) => json.episodes.length)).toEqual([5, 6, 5]);
  const dir = parcels();
  const { spent: _, ...whole } = (await rehearse(['sweep', dir, ...AXES])).json;
  const merged = await merge(dir, ...shards.map(({ file }) => file));
  expect({ ...merged.json, run: whole.run }).toEqual(whole);

  const artifacts = workspace();
  for (const [at, { file }] of shards.entries())
    cpSync(file, join(artifacts, `shard-${at}`, 'run.jsonl'));
  expect((await merge(dir, artifacts)).json.metrics).toEqual(whole.metrics);
});

test('a missing or foreign shard is named, and nothing is stored', async () => {
  const [first, third, edited, reseeded, half] = await Promise.all([
    shard('1/3'),
    shard('3/3'),
    shard('2/3', { files: { 'prompt.md': 'Another prompt.' } }),
    shard('2/3', { flags: ['--seed', '4'] }),
    shard('2/2'),
  ]);
  const dir = parcels();
  const error = async (...more) => {
    const { code, json } = await merge(dir, first.file, third.file, ...more);
    expect(code).toBe(2);
    return json.error;
  };
  expect(await error(first.file)).toBe('Nothing was merged.\nShard 2/3 is missing.');
  expect(await error(edited.file)).toContain(`Shard 2/3 (${edited.file}) is of another sweep`);
  expect(await error(reseeded.file)).toContain('it differs in its seed');
  expect(await error(half.file)).toContain('its number of shards');
  expect(await error(join(dir, 'prompt.md'))).toContain('prompt.md is not a shard');
  expect(await listRuns(dir)).toEqual([]);
});

test("with no names it merges the suite's own shards, and an unfinished one can be resumed afterwards", async () => {
  const { dir, sweep } = await sweepable({ tasks: 4, agent: ['Done.', status(401), 'Done.'] });
  await sweep('--shard', '1/2');
  await sweep('--shard', '2/2');
  const merged = await merge(dir);
  expect([merged.code, verdicts(merged)]).toEqual([3, 'ppup']);
  expect(merged.stderr).toMatch(/Shard 1\/2 .* has 1 ungraded episode/);
  const resumed = await sweep('--resume');
  expect([verdicts(resumed), resumed.json.run]).toEqual(['pppp', merged.json.run]);
});

test('of two copies of a shard, the one that was resumed is merged', async () => {
  const { dir, sweep } = await sweepable();
  const { json } = await sweep('--shard', '1/1', '--max-calls', '1');
  const [early, late] = [join(dir, 'early.jsonl'), runFile(dir, json.run)];
  cpSync(late, early);
  await sweep('--shard', '1/1', '--resume', '--max-calls', '9');
  expect(verdicts(await merge(dir, early, late))).toBe('ppp');
});

test('with nothing to merge it says what to name', async () => {
  const { code, json } = await merge(parcels());
  expect([code, json.error]).toEqual([2, expect.stringContaining("Name the shards' files")]);
});

test('a task with errors is named by the merge, which exits as the unsharded sweep does', async () => {
  const { dir, sweep, edit } = await sweepable();
  edit('a.task.yaml', (text) => `${text}  - { id: broken, user: 3 }\n`);
  await sweep('--shard', '1/2');
  await sweep('--shard', '2/2');
  const merged = await merge(dir);
  expect([merged.code, merged.json.skipped]).toEqual([(await sweep()).code, ['broken']]);
  expect(merged.code).toBe(2);
});
