import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newId, runFile } from '../../src/store/paths';
import { listRuns } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { shop } from '../support/shop';

async function swept(...flags) {
  const dir = shop({});
  const { json } = await rehearse(['sweep', dir, '--json', ...flags]);
  const file = runFile(dir, json.run);
  return { dir, id: json.run, file, text: readFileSync(file, 'utf8') };
}

const report = (dir, name) => rehearse(['report', name, '--suite', dir, '--json']);

test('reading a large run under another file ending leaves the file as it was', async () => {
  const { dir, text } = await swept('--trials', '200');
  const renamed = join(dir, 'run.txt');
  writeFileSync(renamed, text);
  expect((await report(dir, renamed)).json.summary.passed).toBe(200);
  expect(readFileSync(renamed, 'utf8') === text).toBe(true);
});

test('a shard that was saved with a byte-order mark and Windows line ends opens and merges', async () => {
  const { dir, file, text } = await swept('--shard', '1/1');
  writeFileSync(file, `\uFEFF${text.replaceAll('\n', '\r\n')}`);
  expect((await report(dir, file)).json.summary.passed).toBe(1);
  expect((await rehearse(['merge', file, '--suite', dir, '--json'])).json.summary.passed).toBe(1);
});

test('neither a copy of an old run nor an empty file is taken for the last run', async () => {
  const { dir, id, file } = await swept();
  copyFileSync(file, runFile(dir, 'baseline'));
  const { json } = await rehearse(['sweep', dir, '--json']);
  expect(await listRuns(dir)).toEqual([json.run, id, 'baseline']);
  writeFileSync(runFile(dir, newId()), '');
  expect((await report(dir, 'last')).json.run).toBe(json.run);
});

test('two runs in one file are refused, and not read as the first alone', async () => {
  const { dir, file, text } = await swept();
  writeFileSync(file, text + text);
  const { code, json } = await report(dir, file);
  expect([code, json.error]).toEqual([2, expect.stringContaining('a second run starts here')]);
});
