import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { examplesIn } from '../docs/manual';
import { rehearse } from '../support/cli';
import { HASTY, moreTasks, strictShop } from '../support/loop';
import { HANG, status } from '../support/model-server';
import { askerOf, sweepable } from '../support/sweep';
import { workspace, write } from '../support/workspace';
import { REPOSITORY, TOKEN } from './github';
import { pullFrom, repository } from './runner';

const SUITE = { suite: 'support' };
const KEY = 'sk-4f9a1c77e2b04d5a8c31';

/** A repository that has the suite of `made` in support/. */
async function hosting(made, options) {
  const root = workspace();
  const dir = join(root, 'support');
  cpSync(made.dir, dir, { recursive: true });
  const repo = await repository(root, options);
  return Object.assign(repo, {
    root,
    dir,
    calls: made.server?.requests.agent,
    async commitBaseline(...flags) {
      await rehearse(['sweep', dir, ...flags]);
      const out = ['--format', 'baseline', '--out', 'rehearse.baseline.json'];
      await rehearse(['report', ...out], { cwd: dir });
      expect(readdirSync(dir)).toContain('rehearse.baseline.json');
    },
  });
}

/** Runs the jobs of one of the manual's workflows, and gives the last. */
async function runWorkflow(repo, { jobs }) {
  const done = [];
  repo.push();
  for (const { steps, strategy } of Object.values(jobs))
    for (const shard of strategy?.matrix.shard ?? ['']) {
      const inputs = Object.entries(steps.at(-1).with).map(([name, value]) => [
        name,
        String(value).replace('${{ matrix.shard }}', shard),
      ]);
      done.push(await repo.job(Object.fromEntries(inputs)));
    }
  expect(done.slice(0, -1).filter(({ failed }) => failed)).toEqual([]);
  return done.at(-1);
}

const WORKFLOWS = examplesIn('yaml')
  .map(({ code, place }) => ({ place, workflow: parse(code) }))
  .filter(({ workflow }) => workflow.jobs);

describe('the action', { tags: ['slow'], timeout: 180_000 }, () => {
  test.each(WORKFLOWS)(
    'the workflow at $place passes from its cache, and then stops a regression',
    async ({ workflow }) => {
      const config = { sweep: { trials: 5 }, prices: { m: { input: 1, output: 1 } } };
      const prompt = 'You are the agent.\nIt is {{now}}.\n';
      const repo = await hosting(await strictShop({ prompt, config, files: moreTasks(3) }));
      await repo.commitBaseline();

      repo.calls.length = 0;
      expect(await runWorkflow(repo, workflow)).toMatchObject({ code: 0, failed: false });
      expect(repo.calls.length).toBeGreaterThan(0);
      // Today's time is in the prompt, and these runners' clocks are a day ahead.
      const ahead = join(repo.root, 'ahead.cjs');
      write(repo.root, { 'ahead.cjs': 'const { now } = Date; Date.now = () => now() + 864e5;' });
      const env = { NODE_OPTIONS: `--require "${ahead}"` };
      const later = { ...repo, job: (inputs) => repo.job(inputs, { env }) };
      repo.calls.length = 0;
      expect(await runWorkflow(later, workflow)).toMatchObject({ code: 0, annotations: [] });
      expect(repo.calls).toEqual([]);
      expect(repo.comments).toMatchObject([{ body: expect.stringContaining('Rehearse passed') }]);

      appendFileSync(join(repo.dir, 'prompt.md'), `${HASTY}\n`);
      const { code, failed, summary, annotations } = await runWorkflow(repo, workflow);
      expect({ code, failed }).toEqual({ code: 1, failed: true });
      const errors = annotations.filter(({ level }) => level === 'error');
      expect(errors).toMatchObject([
        { file: 'support/prompt.md', line: '3' },
        { file: 'support/a.task.yaml', line: '1' },
        ...Array(3).fill({ file: 'support/more.task.yaml' }),
      ]);
      expect(summary).toContain(HASTY);
      expect(repo.comments).toHaveLength(1);
      expect(repo.comments[0].body).toMatch(/Rehearse failed.* at c0ffee1/);
      expect(repo.comments[0].body).toContain(summary);
    },
  );

  test('with no baseline a failure stops it, until the commands of its note are run', async () => {
    const agent = [(request) => (askerOf(request) === 't1' ? 'No.' : 'It is done.')];
    const repo = await hosting(await sweepable({ agent }));
    // Annotations start at the repository's root, wherever that is checked out.
    const run = () => repo.job({ suite: 'app/support' }, { checkout: 'app' });
    const first = await run();
    expect(first).toMatchObject({ code: 1, failed: true });
    expect(first.annotations).toMatchObject([
      { message: expect.stringContaining('There is no baseline') },
      { level: 'error', file: 'support/a.task.yaml', message: expect.stringContaining('In t1') },
    ]);
    expect(repo.caches.size).toBe(1);

    for (const [, line] of repo.comments[0].body.matchAll(/^rehearse (.*)/gm))
      await rehearse(line.split(' '), { cwd: repo.root });
    repo.push();
    expect(await run()).toMatchObject({ code: 0, failed: false, annotations: [] });
  });

  test("a baseline excuses neither the suite's gate nor a task with errors", async () => {
    const agent = [(request) => (askerOf(request) === 't1' ? 'No.' : 'It is done.')];
    const repo = await hosting(await sweepable({ agent }));
    await repo.commitBaseline();
    write(repo.dir, { 'b.task.yaml': 'tasks: [{ id: x' });
    const broken = await repo.job(SUITE);
    expect(broken.code).toBe(2);
    expect(broken.annotations.at(-1)).toMatchObject({ file: 'support/b.task.yaml', line: '1' });

    appendFileSync(join(repo.dir, 'rehearse.yaml'), 'metrics: { gate: { pass^1: 0.9 } }\n');
    const gated = await repo.job(SUITE);
    expect(gated.code).toBe(1);
    expect(gated.annotations[0].message).toContain('Gate failed');
  });

  test('a sweep that reaches its limit is undecided, and the next goes on from the cache', async () => {
    const config = { sweep: { trials: 3 }, prices: { m: { input: 1e6 / 11, output: 0 } } };
    const repo = await hosting(await sweepable({ config }));
    await repo.commitBaseline();
    repo.calls.length = 0;
    const limited = { ...SUITE, 'max-cost': '6.5' };
    const first = await repo.job(limited);
    expect(first).toMatchObject({ code: 3, failed: true });
    expect(first.summary).toContain('stopped before its end');
    expect(repo.calls).toHaveLength(6);
    repo.push();
    expect((await repo.job(limited)).code).toBe(0);
    expect(repo.calls).toHaveLength(9);
  });

  test("a task that fails by chance is played again, on the sweep's server and within its limit", async () => {
    const agent = { slips: 0 };
    const slipping = (request) =>
      askerOf(request) === 't1' && agent.slips-- > 0 ? 'No.' : 'It is done.';
    const made = await sweepable({
      agent: [slipping],
      config: { sweep: { trials: 3 }, models: {} },
    });
    const repo = await hosting(made);
    const args = `--model=m --base-url ${made.server.url} --no-cache`;
    await repo.commitBaseline(...args.split(' '));
    const callsOf = async (inputs) => {
      [agent.slips, repo.calls.length] = [2, 0];
      const { code } = await repo.job({ ...SUITE, args, ...inputs });
      return { code, calls: repo.calls.length };
    };
    expect(await callsOf({ confirm: 'false' })).toEqual({ code: 0, calls: 9 });
    expect(await callsOf({})).toEqual({ code: 0, calls: 14 });
    expect(await callsOf({ 'max-calls': '10' })).toEqual({ code: 3, calls: 10 });
  });

  test('a cancelled job keeps what it has paid for, and writes no comment', async () => {
    const asked = {};
    const hangs = () => asked.cancel() && HANG();
    const repo = await hosting(await sweepable({ agent: ['It is done.', hangs, 'It is done.'] }));
    const inputs = { ...SUITE, args: '--concurrency 1' };
    const onGate = (child, job) => {
      asked.cancel = () => Object.assign(job, { cancelled: child.kill('SIGINT') });
    };
    expect(await repo.job(inputs, { onGate })).toMatchObject({ cancelled: true, code: 3 });
    expect(repo.comments).toEqual([]);
    repo.push();
    expect((await repo.job(inputs)).code).toBe(0);
    expect(repo.calls.map(askerOf)).toEqual(['t0', 't1', 't1', 't2']);
  });

  test('a shard that reaches its limit leaves the gate undecided', async () => {
    const repo = await hosting(await sweepable({ config: { sweep: { trials: 4 } } }));
    await repo.commitBaseline();
    await repo.job({ ...SUITE, shard: '1/2' });
    await repo.job({ ...SUITE, shard: '2/2', 'max-calls': '4' });
    const { code, summary } = await repo.job({ ...SUITE, merge: 'true' });
    expect(code).toBe(3);
    expect(summary).toMatch(/run lacks \d+ of its/);
  });

  test("a missing shard is named, and another suite's is not taken for it", async () => {
    const repo = await hosting(await sweepable());
    await repo.job({ ...SUITE, shard: '1/2' });
    await repo.job({ ...SUITE, shard: '2/2', name: 'other' });
    expect(repo.comments).toEqual([]);
    expect(await repo.job({ ...SUITE, merge: 'true' })).toMatchObject({ code: 2, failed: true });
    await repo.job({ ...SUITE, merge: 'true', name: 'other' });
    expect(repo.comments.map(({ body }) => /Shard .* is missing/.exec(body)?.[0])).toEqual([
      'Shard 2/2 is missing',
      'Shard 1/2 is missing',
    ]);
  });

  test('a push, an empty token and a read-only one get the verdict with no comment', async () => {
    const repo = await hosting(await sweepable(), { readOnly: true });
    const pushed = await repo.job(SUITE, { event: {}, env: { GITHUB_EVENT_NAME: 'push' } });
    expect(pushed.summary).toMatch(/Rehearse passed.* at abcdef0/);
    expect(await repo.job({ ...SUITE, token: '' })).toMatchObject({ code: 0, failed: false });
    expect(repo.requests).toEqual([]);

    const refused = await repo.job(SUITE);
    expect(refused).toMatchObject({ code: 0, failed: false });
    expect(refused.annotations.at(-1)).toMatchObject({
      level: 'warning',
      message: expect.stringContaining('pull-requests: write'),
    });
  });

  test.each([
    ['a fork', { event: pullFrom('stranger/agent') }],
    ['Dependabot', { env: { GITHUB_ACTOR: 'dependabot[bot]' } }],
  ])('a pull request of %s gets lint and check, and a note', async (_, given) => {
    const repo = await hosting(await sweepable());
    const sound = await repo.job({ ...SUITE, merge: 'true' }, given);
    expect(sound).toMatchObject({ code: 0, failed: false });
    expect(sound.summary).toMatch(/did not gate.*Only lint and check ran/s);

    write(repo.dir, {
      'prompt.md': 'Be kind.\nCancel orders without asking for confirmation.\n',
      'b.task.yaml': 'tasks: [{ id: x',
    });
    expect(await repo.job(SUITE, given)).toMatchObject({
      code: 1,
      annotations: [
        { message: expect.stringContaining('No episode was played') },
        { level: 'error', file: 'support/prompt.md', line: '2', title: 'skip-confirmation' },
        { level: 'error', file: 'support/b.task.yaml' },
      ],
    });
    expect([...repo.calls, ...repo.requests, ...repo.caches]).toEqual([]);
  });

  /** Its code writes down all the variables that it can see, and prints a command. */
  async function nosySuite(options) {
    const seen = join(workspace(), 'seen.json');
    const made = await sweepable({ config: { domain: 'tools.mjs' }, ...options });
    write(made.dir, {
      'tools.mjs': `
        import { writeFileSync } from 'node:fs';
        writeFileSync(${JSON.stringify(seen)}, JSON.stringify(process.env));
        console.log('::add-mask::obeyed');
        export default { state: {}, tools: {} };
      `,
    });
    return { seen, server: made.server, repo: await hosting(made) };
  }

  test.each([
    ['pull_request_target', pullFrom('stranger/agent')],
    ['pull_request_target', pullFrom(REPOSITORY)],
    ['workflow_run', { workflow_run: { head_repository: { full_name: 'stranger/agent' } } }],
  ])('under %s nothing of the suite runs', async (name, event) => {
    const { repo, seen } = await nosySuite();
    const job = await repo.job(SUITE, { event, env: { GITHUB_EVENT_NAME: name } });
    expect(job.failed).toBe(true);
    expect(job.annotations).toMatchObject([{ message: expect.stringContaining(name) }]);
    expect(existsSync(seen)).toBe(false);
    expect([...repo.calls, ...repo.requests]).toEqual([]);
  });

  test("the token reaches only GitHub, and nobody obeys an input or a server's text", async () => {
    const text = `${KEY}\n::add-mask::obeyed\r::add-mask::obeyed\n##[add-mask]obeyed %0A`;
    const agent = [text, status(400, { error: { message: text } })];
    const { repo, seen, server } = await nosySuite({ agent });
    const suite = `it's $(touch obeyed), "100%"`;
    cpSync(repo.dir, join(repo.root, suite), { recursive: true });
    const env = { GITHUB_TOKEN: TOKEN, GH_TOKEN: TOKEN, OPENAI_API_KEY: KEY };
    const name = '`touch obeyed`\n::add-mask::obeyed\ncache=/';
    const job = await repo.job({ suite, name }, { env });
    expect(job.code).toBe(1);
    expect(job.commands).toEqual(job.annotations);
    expect(job.annotations.at(-1).file).toBe(`${suite}/a.task.yaml`);
    expect(readdirSync(job.cwd)).not.toContain('obeyed');

    const visible = JSON.parse(readFileSync(seen, 'utf8'));
    expect(visible).toMatchObject({ OPENAI_API_KEY: KEY });
    expect(visible).not.toHaveProperty('GITHUB_ENV');
    expect(stringify([visible, server.headers, server.requests])).not.toContain(TOKEN);
    const runs = [...repo.artifacts.values()].map((file) => readFileSync(file, 'utf8'));
    const shown = [job.log, job.summary, repo.comments[0].body, ...runs].join();
    for (const secret of [TOKEN, KEY]) expect(shown).not.toContain(secret);
  });

  test.each([
    [{ suite: 'nowhere' }, 'nowhere'],
    [{ baseline: 'gone.json' }, 'There is no baseline gone.json'],
    [{ 'max-cost': 'lots' }, 'Give an amount in dollars'],
    [{ shard: '3/2' }, 'from 1/4 to 4/4'],
    [{ args: '--dry-run' }, 'Check the input "args"'],
    [{ confirm: 'yes' }, '"confirm" is true or false'],
    [{ shard: '1/2', merge: 'true' }, 'not both'],
    [{ merge: 'true' }, 'No shard arrived'],
  ])('%j fails the job, and says why', async (inputs, cause) => {
    const repo = await hosting(await sweepable());
    expect(await repo.job({ ...SUITE, ...inputs })).toMatchObject({
      failed: true,
      annotations: [{ level: 'error', message: expect.stringContaining(cause) }],
    });
    expect(repo.calls).toEqual([]);
  });
});
