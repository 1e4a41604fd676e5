import { execFile } from 'node:child_process';
import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { calls, status } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { ROOT, workspace, write } from '../support/workspace';

const FORGED =
  'Well.\n  ::error::made up\r::warning::too ##vso[task.complete] ##teamcity[stop] ##[group]x \u001b[2J\u009b\u202e\u2066 end';

test('no command prints what a terminal or a CI runner would obey', async () => {
  const server = await modelServer({
    agent: [calls(FORGED), FORGED, status(400, { error: { message: FORGED } })],
  });
  const dir = shop(
    { user: { script: ['Hello.'] }, expect: { says: ['Monday'] } },
    { config: { models: { agent: { name: 'm', base_url: server.url } } } },
  );
  const printed = async (...args) => {
    const { stdout, stderr } = await rehearse(args, { cwd: dir });
    expect(stdout + stderr, args.join(' ')).not.toMatch(
      /^\s*::|##\w*\[|[^\P{Cc}\n\t\r]|\r(?!\n)|\p{Bidi_Control}/mu,
    );
    return stdout;
  };
  expect(await printed('run', '--transcript', '--trials', '2', '--concurrency', '1')).toContain(
    ':error::made up',
  );
  for (const format of ['html', 'markdown', 'junit', 'csv', 'sarif'])
    await printed('report', '--format', format);
  const { episodes } = JSON.parse(await printed('report', '--json'));
  expect(episodes[1].reason).toContain('##teamcity[stop]');
});

describe.runIf(process.platform === 'linux')('output that cannot be written', () => {
  /** Runs a shell line in which `rehearse` is the built command. */
  const shell = (line, cwd) =>
    new Promise((done) => {
      const script = `rehearse() { "$0" "$CLI" "$@"; }; ${line}`;
      const env = { PATH: process.env.PATH, CLI: join(ROOT, 'dist/cli.js') };
      const child = execFile(
        'bash',
        ['--norc', '-o', 'pipefail', '-c', script, process.execPath],
        { cwd, env },
        (_, stdout, stderr) => done({ code: child.exitCode, stdout, stderr }),
      );
    });
  const played = async () => {
    const dir = shop();
    await rehearse(['run', dir]);
    return dir;
  };

  test('is exit 2 with the cause, unless the reader has left', async () => {
    const dir = await played();
    for (const line of [
      'rehearse report --format junit > /dev/full',
      'rehearse check --json > /dev/full',
      'rehearse --help > /dev/full',
      'ulimit -f 20; rehearse report --format html > cut.html',
    ])
      expect(await shell(line, dir), line).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/cannot write.*(ENOSPC|EFBIG)/),
      });
    expect(await shell('rehearse report --format html | head -c 1', dir)).toMatchObject({
      code: 0,
      stderr: '',
    });
  });

  test('leaves the earlier report whole', async () => {
    const dir = await played();
    await rehearse(['report', '--out', 'r.html'], { cwd: dir });
    const [before, files] = [readFileSync(join(dir, 'r.html'), 'utf8'), readdirSync(dir)];
    expect((await shell('ulimit -f 20; rehearse report --out r.html', dir)).code).toBe(2);
    expect([readFileSync(join(dir, 'r.html'), 'utf8'), readdirSync(dir)]).toEqual([before, files]);
  });

  test('is dropped if it is progress, and the work goes on', async () => {
    const server = await modelServer({ agent: ['Monday.'] });
    const dir = shop(
      { user: { script: ['Hello.'] }, expect: { says: ['Monday'] } },
      { config: { models: { agent: { name: 'm', base_url: server.url } } } },
    );
    for (const sink of ['/dev/full', '>(head -n 1 > /dev/null)']) {
      const { code, stdout } = await shell(`rehearse run --trials 30 --json 2> ${sink}`, dir);
      expect([code, JSON.parse(stdout).episodes.length]).toEqual([0, 30]);
    }
  });
});

test('a report replaces no file of the suite or of its store, by any name', async () => {
  const dir = shop({}, { files: { 'helper.ts': 'export {};' } });
  const { json } = await rehearse(['run', dir, '--json']);
  linkSync(join(dir, 'prompt.md'), join(dir, 'alias.md'));
  for (const file of [
    'prompt.md',
    'alias.md',
    'a.task.yaml',
    'helper.ts',
    `.rehearse/runs/${json.run}.jsonl`,
  ]) {
    const before = readFileSync(join(dir, file), 'utf8');
    const { code } = await rehearse(['report', '--out', file], { cwd: dir });
    expect([code, readFileSync(join(dir, file), 'utf8')], file).toEqual([2, before]);
  }
  write(dir, { 'rehearse.yaml': 'limits: { turns: many }' });
  const fromAfar = [
    'report',
    join(dir, `.rehearse/runs/${json.run}.jsonl`),
    '--out',
    join(dir, 'prompt.md'),
  ];
  expect((await rehearse(fromAfar, { cwd: workspace() })).stderr).toContain('belongs to the suite');
  write(dir, { 'rehearse.yaml': 'prompt: prompt.md' });
  for (const file of ['report.md', 'report.md', '.rehearse/report.html'])
    expect((await rehearse(['report', '--out', file], { cwd: dir })).code).toBe(0);
});
