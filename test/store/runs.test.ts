import { appendFileSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outcomeOf } from '../../src/metrics/verdict';
import { runFile } from '../../src/store/paths';
import { readResults } from '../../src/store/results';
import { indexFile } from '../../src/store/run-index';
import { readRun, StoredRuns } from '../../src/store/runs';
import { StoredRun } from '../../src/store/stored-run';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';

async function stored(dir = shop(), ...flags) {
  const { json } = await rehearse(['run', dir, '--json', ...flags]);
  return { dir, json, file: runFile(dir, json.run) };
}

test('a stored run holds its prompt and task, and scores the same again', async () => {
  const { dir, json } = await stored();
  const { episodes, prompts, tasks } = await readRun(dir, json.run);
  const [episode] = episodes.values();
  expect(json.episodes).toMatchObject([outcomeOf(episode)]);
  expect(prompts.get(episode.started.prompt).text).toBe('You are the shop agent.');
  expect(tasks.get('a').user.knows).toEqual({ order_id: 'W1' });
  expect(readFileSync(`${dir}/.rehearse/.gitignore`, 'utf8')).toBe('*\n');
});

test('a run stored in format version 1 opens whole', async () => {
  const dir = workspace({
    '.rehearse/runs/old.jsonl': readFileSync(`${import.meta.dirname}/fixtures/version-1.jsonl`),
  });
  const { episodes, prompts, tasks } = await readRun(dir, 'old');
  expect([prompts.size, tasks.size]).toEqual([1, 2]);
  expect([...episodes.values()].map(outcomeOf)).toMatchObject([
    {
      task: 'redirect-to-locker',
      verdict: 'failed',
      goalAchieved: true,
      violations: [{ kind: 'unconfirmed-action', prompt: { line: 23 } }],
    },
    { task: 'locker-will-not-open', verdict: 'passed', violations: [] },
  ]);
});

test('a run that was killed mid-line opens, with its last episode ungraded', async () => {
  const { dir, json, file } = await stored(shop(), '--trials', '2', '--concurrency', '1');
  writeFileSync(file, readFileSync(file, 'utf8').slice(0, -20));
  const { episodes } = await readRun(dir, json.run);
  expect([...episodes.values()].map((episode) => outcomeOf(episode).verdict)).toEqual([
    'passed',
    'ungraded',
  ]);
});

test('a damaged or newer run is refused by name, and hides no other', async () => {
  const { dir, json } = await stored();
  const damaged = await stored(dir);
  appendFileSync(damaged.file, 'junk\n{}\n');
  const newer = await stored(dir);
  writeFileSync(
    newer.file,
    readFileSync(newer.file, 'utf8').replace(/"version":\d+/, '"version":99'),
  );
  await expect(readRun(dir, damaged.json.run)).rejects.toThrow(/jsonl:\d+: this line is damaged/);
  await expect(readRun(dir, newer.json.run)).rejects.toThrow('Update Rehearse');
  expect((await readResults(dir, new StoredRuns())).map(({ run }) => run)).toEqual([json.run]);
});

test('a large run opens from its index, and from its events once that is damaged or behind', async () => {
  const { json, file } = await stored(shop(), '--trials', '200');
  const passed = async () =>
    (await new StoredRun(file).summary()).episodes.filter(
      ({ digest }) => digest.verdict === 'passed',
    ).length;
  // With its size and time kept, only reading the run could tell that it has changed.
  const rewrite = (text) => {
    writeFileSync(file, text);
    utimesSync(file, 1, 1);
  };
  const text = readFileSync(file, 'utf8');
  rewrite(text);
  expect(await passed()).toBe(200);
  rewrite(text.replaceAll('"verdict":"passed"', '"verdict":"failed"'));
  expect(await passed()).toBe(200);
  writeFileSync(
    indexFile(file),
    readFileSync(indexFile(file), 'utf8').replace('"from":', '"from":1'),
  );
  expect(await passed()).toBe(0);
  rewrite(`${text}\n`);
  expect(await passed()).toBe(200);
  const events = await new StoredRun(file).episode(json.episodes[77].id);
  expect([events[0].trial, events.at(-1).type]).toEqual([77, 'checked']);
});
