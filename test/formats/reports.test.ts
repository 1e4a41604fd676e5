import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { suiteIn } from '../../src/formats/reports/contents';
import { sarifReport } from '../../src/formats/reports/sarif';
import { listRuns, StoredRuns } from '../../src/store/runs';
import { rehearse } from '../support/cli';
import { FORMULA, hostileRun } from '../support/hostile';
import { shop } from '../support/shop';
import { sweepable } from '../support/sweep';
import { workspace } from '../support/workspace';

async function report(dir, format) {
  const { code, stdout } = await rehearse(['report', 'last', '--suite', dir, '--format', format], {
    cwd: dirname(dir),
  });
  expect(code).toBe(0);
  return stdout;
}

test('CSV has a row for each episode, and no cell that a spreadsheet would run', async () => {
  const rows = parse(await report(await hostileRun(), 'csv'), { columns: true });
  expect(rows).toMatchObject([
    {
      task: `'${FORMULA}`,
      trial: '0',
      verdict: 'failed',
      ias: '0',
      wer: '',
      cost: '',
      offline: 'false',
    },
    { trial: '1', verdict: 'passed' },
  ]);
});

test('JUnit is well formed whatever a model wrote, and counts its cases', async () => {
  const xml = await report(await hostileRun(), 'junit');
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(xml).not.toMatch(/<img|[^\P{Cc}\n]/u);
  const { testsuites } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
    xml,
  );
  expect(testsuites).toMatchObject({
    tests: '2',
    failures: '1',
    errors: '0',
    testsuite: { name: FORMULA },
  });
  expect(testsuites.testsuite.testcase[0].failure['#text']).toContain('</script><img');
});

test("Markdown keeps a model's text out of its tables, links and tags", async () => {
  const dir = await hostileRun();
  const tool = {
    role: 'assistant',
    tool_calls: [
      { id: '1', function: { name: '<b>|[a](http://x.example) @all', arguments: '{}' } },
    ],
  };
  const log = join(
    workspace({ 'log.json': JSON.stringify([{ role: 'user', content: 'Hi.' }, tool]) }),
    'log.json',
  );
  const sweep = await report(dir, 'markdown');
  expect(sweep).toMatch(/^# Rehearse: 1 passed, 1 failed\n/);
  expect(sweep).toContain('| none | 50% (1 of 2) |');
  expect(sweep).toContain('| 1 failed | =cmd\\|x |');
  await rehearse(['score', log, '--irreversible', tool.tool_calls[0].function.name], { cwd: dir });
  expect(await report(dir, 'md')).toContain(
    '&lt;b&gt;\\|\\[a\\](http:&#8288;//x.example) @&#8288;all without asking |',
  );
});

test('SARIF puts each failure on its line, by a path from the current folder', async () => {
  const dir = await hostileRun();
  const { version, runs } = JSON.parse(await report(dir, 'sarif'));
  const places = runs[0].results.map(
    ({ ruleId, level, locations: [{ physicalLocation: at }] }) =>
      `${level} ${ruleId} ${at.artifactLocation.uri}`,
  );
  const folder = encodeURIComponent(basename(dir));
  expect(version).toBe('2.1.0');
  expect(places).toEqual(
    expect.arrayContaining([
      `error failed ${folder}/a.task.yaml`,
      `error unconfirmed-action ${folder}/prompt.md`,
      `warning ias ${folder}/a.task.yaml`,
    ]),
  );
  expect(runs[0].tool.driver.rules).toContainEqual({ id: 'unconfirmed-action' });
});

test('SARIF names a file on another drive by its whole URL', async () => {
  const dir = await hostileRun();
  const stored = new StoredRuns().open(dir, (await listRuns(dir))[0]);
  const sarif = sarifReport({
    run: await stored.summary(),
    ...suiteIn(await stored.preamble()),
    pathOf: (file) => join(dir, file),
  });
  expect(sarif).toContain(`"uri": "${pathToFileURL(join(dir, 'prompt.md'))}"`);
});

test('every format says that a run was offline, and by simulated voice', async () => {
  const dir = shop();
  await rehearse(['run', dir, '--modality', 'voice']);
  for (const format of ['markdown', 'junit', 'sarif'])
    expect(await report(dir, format)).toMatch(/simulated voice.*Offline: /s);
  expect(parse(await report(dir, 'csv'), { columns: true })).toMatchObject([
    { offline: 'true', voice: 'simulated' },
  ]);
  expect(await report(dir, 'html')).toContain('(offline)</title>');
});

test('--out picks the format by its ending, and a run that is not there is named', async () => {
  const dir = shop();
  const none = await rehearse(['report'], { cwd: dir });
  expect([none.code, none.stderr]).toEqual([2, expect.stringContaining('holds none')]);
  const { json } = await rehearse(['run', '--json'], { cwd: dir });
  await rehearse(['report', json.run.slice(0, 12), '--out', 'out/results.xml'], { cwd: dir });
  expect(readFileSync(join(dir, 'out/results.xml'), 'utf8')).toMatch(/^<\?xml/);
  expect((await rehearse(['report', 'x'], { cwd: dir })).stderr).toContain(
    `The newest is ${json.run}`,
  );
  expect((await rehearse(['report', '--format', 'htm'], { cwd: dir })).stderr).toContain(
    'Did you mean "html"?',
  );
});

test('a shard with no episodes has the heading of a CSV, and no report holds it to the gate', async () => {
  const dir = shop({}, { config: { metrics: { gate: { ias: 1 } } } });
  const { code, json } = await rehearse(['sweep', dir, '--shard', '2/2', '--json']);
  expect([code, json.episodes, json.gate]).toEqual([0, [], []]);
  expect(await report(dir, 'csv')).toMatch(
    /^id,task,.*,offline,rulings,overruled_from,overruled_reason,caveats,broken_rules\n$/,
  );
  expect(await report(dir, 'junit')).toContain('errors="0"');
  expect(await report(dir, 'markdown')).not.toContain('Gate');
});

test('an empty gate does not fail a report, and an ending counts in capitals too', async () => {
  const { dir, sweep } = await sweepable({ agent: ['No.'], config: { metrics: { gate: {} } } });
  expect((await sweep()).code).toBe(1);
  expect((await rehearse(['report', '--out', 'RUN.CSV'], { cwd: dir })).code).toBe(0);
  expect(readFileSync(join(dir, 'RUN.CSV'), 'utf8')).toMatch(/^id,task,/);
});
