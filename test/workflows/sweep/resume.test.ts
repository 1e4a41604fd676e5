import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { runFile, runsDir } from '../../../src/store/paths';
import { listRuns, readRun } from '../../../src/store/runs';
import { loadSuite } from '../../../src/suite/load';
import { prepareSweep } from '../../../src/workflows/sweep/prepare';
import { plainAccess } from '../../support/access';
import { rehearse } from '../../support/cli';
import { status } from '../../support/model-server';
import { shop } from '../../support/shop';
import { askerOf, ids, sweepable, task, verdicts } from '../../support/sweep';
import { ROOT } from '../../support/workspace';

/** A sweep of ten tasks that gets `signal` while its fourth call is under way. */
async function interrupted(signal, ...flags) {
  let running;
  const hang = () => void running.child.kill(signal);
  const suite = await sweepable({ tasks: 10, agent: ['Done.', 'Done.', 'Done.', hang, 'Done.'] });
  running = suite.sweep(...flags);
  return { ...suite, first: await running };
}

test('after a cancellation and a reordering of the tasks, resuming plays the other seven', {
  tags: 'slow',
}, async () => {
  const { first, sweep, calls, edit, dir } = await interrupted('SIGINT', '--no-cache');
  expect([first.code, verdicts(first)]).toEqual([3, 'pppuuuuuuu']);
  expect(first.stderr).toContain('--resume');
  edit('a.task.yaml', () => stringify({ tasks: ids(10).reverse().map(task) }));
  const resumed = await sweep('--resume', '--no-cache');
  expect([resumed.code, verdicts(resumed), resumed.json.run]).toEqual([
    0,
    'pppppppppp',
    first.json.run,
  ]);
  expect(calls.slice(4).map(askerOf)).toEqual(ids(10).slice(3));
  expect(await listRuns(dir)).toHaveLength(1);
});

test('after an edit of the prompt, resuming starts a new run and says why', {
  tags: 'slow',
}, async () => {
  const { first, sweep, edit, dir } = await interrupted('SIGINT');
  edit('prompt.md', () => 'You are another agent.');
  const { json, stderr } = await sweep('--resume');
  expect(stderr).toMatch(/differs from this one in its prompt.*keeps 0 of/);
  const { prompts, episodes } = await readRun(dir, json.run);
  expect([...prompts.values()].map(({ text }) => text)).toEqual(['You are another agent.']);
  expect(new Set([...episodes.values()].map(({ started }) => started.prompt))).toEqual(
    new Set(prompts.keys()),
  );
  expect((await readRun(dir, first.json.run)).episodes.size).toBe(4);
});

test('after an edit of one task, the finished episodes of the others are kept', {
  tags: 'slow',
}, async () => {
  const { sweep, calls, edit } = await interrupted('SIGINT', '--no-cache');
  edit('a.task.yaml', (text) => text.replace('I am t1.', 'I am t1, edited.'));
  expect(verdicts(await sweep('--resume', '--no-cache'))).toBe('pppppppppp');
  expect(calls.slice(4).map(askerOf)).toEqual(['t1', ...ids(10).slice(3)]);
});

test('resuming plays the server error again and not the failure, with the flags of before', async () => {
  const { sweep, calls } = await sweepable({ agent: ['No.', status(400), 'Done.'] });
  expect(verdicts(await sweep('--task', 't0,t1', '--seed', '5', '--no-cache'))).toBe('fu');
  expect(verdicts(await sweep('--resume', '--no-cache'))).toBe('fp');
  expect(calls.map(askerOf)).toEqual(['t0', 't1', 't1']);
});

test('a customer that broke character is asked afresh, and what it cost stays in the total', async () => {
  const slip = 'How can I help you?';
  const { sweep, edit } = await sweepable({ user: [slip, slip, slip, 'Hello.', '###STOP###'] });
  edit('a.task.yaml', () => 'user: { goal: Get help. }\nexpect: { says: [done] }');
  expect(verdicts(await sweep())).toBe('u');
  const resumed = await sweep('--resume');
  expect([verdicts(resumed), resumed.json.usage.user.calls]).toEqual(['p', 5]);
});

test("a model's sweep is not resumed on the offline stand-in", async () => {
  const { server } = await sweepable({ agent: [status(400)] });
  const dir = shop({ user: { script: ['Hi.'] } });
  await rehearse(['sweep', dir, '--model', 'm', '--base-url', server.url]);
  const { code, stderr } = await rehearse(['sweep', dir, '--resume']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('give the same --model')]);
});

test('after kill -9, and with half a line at its end, the run opens and resumes', {
  tags: 'slow',
}, async () => {
  const { dir, sweep, calls } = await interrupted('SIGKILL');
  const [id] = await listRuns(dir);
  appendFileSync(runFile(dir, id), '{"type":"started","ta');
  expect(verdicts(await rehearse(['report', '--suite', dir, '--json']))).toBe('pppuuuuuuu');
  expect([verdicts(await sweep('--resume')), calls.length]).toEqual(['pppppppppp', 11]);
  expect((await readRun(dir, id)).episodes.size).toBe(10);
});

test.each([[[]], [['--trials', '2']]])(
  'a sweep that is still being written cannot be resumed, with the flags %j',
  async (flags) => {
    let second;
    const meanwhile = async () => {
      second = await suite.sweep('--resume', ...flags);
      return 'Done.';
    };
    const suite = await sweepable({ agent: [meanwhile, 'Done.'] });
    expect(verdicts(await suite.sweep())).toBe('ppp');
    expect([second.code, second.json.error]).toEqual([
      2,
      expect.stringContaining('still being written'),
    ]);
  },
);

test.skipIf(process.platform === 'win32')(
  'when the disk takes no more, the finished episodes stay',
  async () => {
    const dir = shop({}, { config: { sweep: { trials: 50 } } });
    const command = `trap '' XFSZ; ulimit -f 64; exec "$0" "$@"`;
    const full = spawnSync('sh', [
      '-c',
      command,
      process.execPath,
      join(ROOT, 'dist/cli.js'),
      'sweep',
      dir,
    ]);
    expect([full.status, String(full.stderr)]).toEqual([
      2,
      expect.stringMatching(/Cannot store the run.*EFBIG/),
    ]);
    expect(verdicts(await rehearse(['report', '--suite', dir, '--json']))).toMatch(/^p{5,}u{5,}$/);
    expect((await rehearse(['sweep', dir, '--resume', '--json'])).json.summary.passed).toBe(50);
  },
);

test('a gate and prices that were set after the stop count in the resumed sweep', async () => {
  const { sweep, edit, calls } = await sweepable({ agent: ['No.', 'Done.'] });
  await sweep('--max-calls', '1', '--no-cache');
  const added = { prices: { m: { input: 1, output: 1 } }, metrics: { gate: { 'pass^1': 0.5 } } };
  edit('rehearse.yaml', (text) => text + stringify(added));
  const resumed = await sweep('--resume', '--no-cache', '--max-calls', '9');
  expect([resumed.code, verdicts(resumed), calls.length]).toEqual([0, 'fpp', 3]);
  expect(resumed.json.usage.agent.cost).toBeGreaterThan(0);
  expect(resumed.stderr).toContain('in its prices and metrics');
  expect(resumed.stderr).toContain('3 of 3, 1 failed');
});

test.each([
  ['--model', 'a', 'b'],
  ['--seed', '1', '2'],
])('of two stopped sweeps, the one with the same %s is resumed', async (flag, one, other) => {
  const { sweep } = await sweepable();
  const first = await sweep(flag, one, '--max-calls', '1');
  await sweep(flag, other, '--max-calls', '1');
  expect((await sweep('--resume', flag, one)).json.run).toBe(first.json.run);
});

test('a stopped shard says how to go on, and stays a shard when it is resumed by its id', async () => {
  const { sweep, dir } = await sweepable({ tasks: 6 });
  const { json, stderr } = await sweep('--shard', '1/2', '--model', 'm', '--max-calls', '1');
  expect(stderr).toContain('Go on with --resume --shard 1/2 and the same --model.');
  const request = { selection: {}, resume: json.run };
  const { signal } = new AbortController();
  const { toPlay } = await prepareSweep(await loadSuite(dir), request, plainAccess(signal));
  expect([...toPlay()].map(({ planned }) => planned.scenario.task.id)).toEqual(['t2', 't4']);
});

test('a renamed sweep is resumed under its new name', async () => {
  const { sweep, dir } = await sweepable();
  const { json } = await sweep('--max-calls', '1');
  renameSync(runFile(dir, json.run), runFile(dir, 'nightly'));
  const resumed = await sweep('--resume', '--max-calls', '9');
  expect([verdicts(resumed), resumed.json.run]).toEqual(['ppp', 'nightly']);
});

test.skipIf(process.platform === 'win32')(
  'a copy that is cut short does not take the place of the sweep that it was made from',
  async () => {
    const dir = shop({});
    const { json } = await rehearse(['sweep', dir, '--trials', '50', '--json']);
    const command = `trap '' XFSZ; ulimit -f 64; exec "$0" "$@"`;
    const args = [join(ROOT, 'dist/cli.js'), 'sweep', dir, '--resume', '--trials', '51'];
    expect(spawnSync('sh', ['-c', command, process.execPath, ...args]).status).toBe(2);
    expect(readdirSync(runsDir(dir))).toEqual([`${json.run}.jsonl`]);
  },
);

test.skipIf(process.platform !== 'linux')(
  'a dead process that nobody has reaped holds no lock',
  async () => {
    const { sweep, dir } = await sweepable();
    const { json } = await sweep('--max-calls', '1');
    const parent = spawn('sh', ['-c', 'sleep 0.1 & echo $!; exec sleep 30']);
    onTestFinished(() => void parent.kill());
    const [pid] = await once(parent.stdout, 'data');
    await expect.poll(() => readFileSync(`/proc/${Number(pid)}/stat`, 'utf8')).toContain(') Z ');
    writeFileSync(join(runsDir(dir), `${json.run}.lock`), pid);
    expect(verdicts(await sweep('--resume', '--max-calls', '9'))).toBe('ppp');
  },
);
