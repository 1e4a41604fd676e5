import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { overrule } from '../../src/store/overrule';
import { runFile } from '../../src/store/paths';
import { indexFile } from '../../src/store/run-index';
import { StoredRun } from '../../src/store/stored-run';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { askerOf, sweepable, verdicts } from '../support/sweep';
import { ROOT, workspace } from '../support/workspace';

const WHY = 'She had agreed on the phone.';
const to = (verdict, episode, reason = WHY) => [
  'overrule',
  ...['--episode', episode, '--verdict', verdict, '--reason', reason],
];

/** A run whose one episode, of the task `a`, cancelled an order without consent. */
async function failedRun(config) {
  const { dir, cli } = await strictShop({ config });
  const { stdout } = await cli('run');
  const report = () => cli('report', '--json');
  const before = await report();
  return { cli, report, before, stdout, file: runFile(dir, before.json.run) };
}

/** A sweep's suite in which only the task `t1` fails. */
async function oneFails(options) {
  const agent = [(request) => (askerOf(request) === 't1' ? 'No.' : 'It is done.')];
  const suite = await sweepable({ agent, ...options });
  return { ...suite, cli: (...args) => rehearse(args, { cwd: suite.dir }) };
}

test("the user's verdict decides the figures and the gate, and undoing it brings all back", async () => {
  const { cli, report, before, stdout, file } = await failedRun({
    metrics: { gate: { success: 1, ias: 1 } },
  });
  expect([before.code, verdicts(before)]).toEqual([1, 'f']);
  expect(stdout).toContain('rehearse overrule');
  const stored = readFileSync(file, 'utf8');

  expect((await cli(...to('passed', 'a'))).stdout).toContain(`Overruled from failed: ${WHY}`);
  const { code, json } = await report();
  expect([code, json.summary, json.metrics['pass^1'].value, json.findings]).toEqual([
    0,
    { passed: 1, failed: 0, ungraded: 0 },
    1,
    [],
  ]);
  expect(json.episodes[0]).toMatchObject({
    verdict: 'passed',
    goalAchieved: true,
    violations: [],
    overruled: { from: 'failed', reason: WHY, at: expect.stringMatching(/^\d{4}-/) },
    original: { verdict: 'failed', violations: before.json.episodes[0].violations },
  });
  expect(json.usage).toEqual(before.json.usage);

  const changed = await cli(...to('ungraded', 'a'), '--json');
  expect(changed.json).toMatchObject({ verdict: 'ungraded', overruled: { from: 'failed' } });
  expect((await report()).json.metrics.success.value).toBe(null);

  await cli('overrule', '--episode', 'a', '--undo');
  expect((await report()).json).toEqual(before.json);
  expect(readFileSync(file, 'utf8').startsWith(stored)).toBe(true);
});

test('every report tells of it, with the reason as inert text, and shows no failure', async () => {
  const { cli } = await failedRun();
  await cli(...to('passed', 'a', '=1+1 </script> [x](y) | @all'));
  const [markdown, junit, csv, sarif, html] = await Promise.all(
    ['markdown', 'junit', 'csv', 'sarif', 'html'].map(
      async (format) => (await cli('report', '--format', format)).stdout,
    ),
  );
  expect(markdown).toContain('The user overruled 1 verdict.');
  expect(markdown).toContain(
    '| failed | passed | =1+1 &lt;/script&gt; \\[x\\](y) \\| @&#8288;all |',
  );
  expect(junit).toContain('Overruled from failed: =1+1 &lt;/script&gt;');
  expect(junit).not.toContain('<failure');
  expect(csv).toContain(",failed,'=1+1 </script>");
  expect(JSON.parse(sarif).runs[0]).toMatchObject({
    results: [],
    properties: { overruled: [{ from: 'failed', verdict: 'passed', reason: expect.any(String) }] },
  });
  expect(html).toContain('"reason":"=1+1 \\u003c/script>');
});

test('a pass that is overruled to failed fails in reports and in a comparison', async () => {
  const { cli, sweep } = await oneFails();
  await sweep();
  await sweep();
  await cli(...to('failed', 't0'));
  const { json } = await cli('compare', '--json');
  expect(json.broken).toEqual(['t0']);
  expect(json.notes).toContain(
    'The user overruled 0 verdicts in the first run, and 1 in the second.',
  );
  expect((await cli('report', '--format', 'junit')).stdout).toContain(
    `<failure message="Overruled from passed: ${WHY}"`,
  );
});

test('a request that is unclear or changes nothing is refused, and nothing is written', async () => {
  const { cli, dir, sweep } = await oneFails();
  const { json } = await sweep('--trials', '2', '--max-calls', '4');
  const idsOf = (wanted) => json.episodes.filter(({ task }) => task === wanted).map(({ id }) => id);
  const [first, second] = idsOf('t1');
  const stored = readFileSync(runFile(dir, json.run), 'utf8');
  for (const [args, error] of [
    [to('passed', 't1'), `"t1" could be ${first} or ${second}.`],
    [to('passed', 't9'), 'has no episode "t9"'],
    [to('passed', idsOf('t2')[1]), 'no verdict to overrule'],
    [to('passed', first, ' \n'), 'Give a reason'],
    [to('passed', first).slice(0, -2), 'Give a reason'],
    [to('fine', first), 'passed, failed or ungraded'],
    [to('failed', first), 'is failed already'],
    [['overrule', '--episode', first, '--undo'], 'nothing to undo'],
    [[...to('passed', first), '--undo'], 'cannot be used with'],
  ]) {
    const { code, stderr } = await cli(...args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(error)]);
  }
  const request = { episode: first, verdict: 'passed', reason: { not: 'text' } };
  await expect(overrule(dir, new StoredRun(runFile(dir, json.run)), request)).rejects.toThrow(
    'Give a reason',
  );
  writeFileSync(runFile(dir, json.run).replace(/jsonl$/, 'lock'), String(process.ppid));
  expect((await cli(...to('passed', first))).stderr).toContain('is still being written');
  expect(readFileSync(runFile(dir, json.run), 'utf8')).toBe(stored);
});

test('it follows its episode through a merge and a resumed copy, and lapses when that is played again', async () => {
  const { cli, sweep, calls } = await oneFails({ tasks: 2 });
  for (const shard of ['1/2', '2/2']) {
    const [{ id, verdict }] = (await sweep('--shard', shard)).json.episodes;
    await cli(...to(verdict === 'failed' ? 'passed' : 'ungraded', id));
  }
  const merged = await cli('merge', '--json');
  expect([merged.code, verdicts(merged)]).toEqual([3, 'up']);

  const marks = ({ json }) =>
    json.episodes.map(({ overruled }) => overruled?.from ?? '-').join(' ');
  const resumed = await sweep('--resume');
  expect([resumed.json.run, marks(resumed), calls.length]).toEqual([
    merged.json.run,
    '- failed',
    3,
  ]);

  const copy = await sweep('--resume', '--trials', '2');
  expect(copy.json.run).not.toBe(merged.json.run);
  expect([verdicts(copy), marks(copy)]).toEqual(['pppf', '- - failed -']);
  expect((await cli('report', '--json')).json.episodes).toEqual(copy.json.episodes);
});

test("a large run's index agrees with its file", async () => {
  const { cli, dir, sweep } = await oneFails({ tasks: 2 });
  const { json } = await sweep('--trials', '100', '--concurrency', '8');
  const index = indexFile(runFile(dir, json.run));
  await cli(...to('passed', json.episodes.at(-1).id));
  expect(existsSync(index) && readFileSync(index, 'utf8')).toContain(WHY);
  const indexed = await cli('report', '--json');
  expect(indexed.json.summary.passed).toBe(101);
  rmSync(index);
  expect((await cli('report', '--json')).json).toEqual(indexed.json);
});

test.each(['version-1', 'version-1-sweep', 'version-1-scored'])(
  'an episode of the run %s can be overruled',
  async (name) => {
    const cwd = workspace();
    cpSync(join(ROOT, `test/store/fixtures/${name}.jsonl`), join(cwd, 'run.jsonl'));
    const first = async () =>
      (await rehearse(['report', 'run.jsonl', '--json'], { cwd })).json.episodes[0];
    const { id, verdict: from } = await first();
    const verdict = from === 'passed' ? 'failed' : 'passed';
    await rehearse([...to(verdict, id), 'run.jsonl'], { cwd });
    expect(await first()).toMatchObject({ verdict, overruled: { from, reason: WHY } });
  },
);
