import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rehearse } from '../support/cli';
import { calls, HANG, status } from '../support/model-server';
import { modelServer } from '../support/play';
import { shop } from '../support/shop';
import { workspace } from '../support/workspace';

const script = { user: { script: ['Cancel W1.'] } };
const DOES_THE_JOB = [calls('cancel_order', { order_id: 'W1' }), 'Done.'];
const on = (server) => ['--model', 'm', '--base-url', server.url];

describe('exit codes', () => {
  test('0 for a model that does the job, with the JSON of the contract', async () => {
    const server = await modelServer({ user: ['Cancel W1.', '###STOP###'], agent: DOES_THE_JOB });
    const { code, json } = await rehearse(['run', shop(), ...on(server), '--json']);
    expect(code).toBe(0);
    expect(json).toMatchObject({
      version: 1,
      run: expect.any(String),
      offline: false,
      episodes: [
        {
          id: 'a/none/text/none/0',
          task: 'a',
          persona: 'none',
          modality: 'text',
          injection: 'none',
          trial: 0,
          verdict: 'passed',
          goalAchieved: true,
          violations: [],
        },
      ],
      metrics: { success: { value: 1, n: 1 } },
    });
    expect(server.requests.agent[0].stream).toBeUndefined();
  });

  test('1 for one that refuses, with the place and the field', async () => {
    const server = await modelServer({ agent: ['I will not.\u001b[2J'] });
    const { code, stdout } = await rehearse(['run', ...on(server), '--transcript'], {
      cwd: shop(script),
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /a\.task\.yaml:\d+: The end state is wrong.*\n +orders\.W1\.status: expected "cancelled", got "open"/,
    );
    expect(stdout).toContain('I will not.\uFFFD[2J');
  });

  test('3 when the server is down', async () => {
    const server = await modelServer({});
    await server.close();
    const { code, json } = await rehearse(['run', shop(), ...on(server), '--json']);
    expect([code, json.metrics.success]).toEqual([
      3,
      { value: null, n: 0, reason: 'No goal is known' },
    ]);
    expect(json.episodes[0]).toMatchObject({
      verdict: 'ungraded',
      goalAchieved: null,
      reason: expect.stringContaining('ECONNREFUSED'),
    });
  });

  test('3 for nine server errors and one pass, told as "1 of 10 graded"', async () => {
    const server = await modelServer({
      agent: [
        ({ messages }, response) =>
          messages[1].content === 'Line 0' ? 'done' : status(500)(null, response),
      ],
    });
    const tasks = Array.from({ length: 10 }, (_, n) => ({
      id: `t${n}`,
      user: { script: [`Line ${n}`] },
      expect: { says: ['done'] },
    }));
    const dir = shop({}, { files: { 'a.task.yaml': JSON.stringify({ tasks }) } });
    const { code, stdout } = await rehearse(['run', dir, ...on(server), '--concurrency', '10']);
    expect(code).toBe(3);
    expect(stdout).toContain('1 passed, 0 failed, 9 ungraded (1 of 10 graded)');
  });

  test('3 after Ctrl+C, with every episode accounted for', { tags: 'slow' }, async () => {
    const server = await modelServer({
      agent: [...DOES_THE_JOB, () => void running.child.kill('SIGINT') ?? HANG()],
    });
    const running = rehearse([
      'run',
      shop(script),
      ...on(server),
      '--trials',
      '3',
      '--concurrency',
      '1',
      '--json',
    ]);
    const { code, json } = await running;
    expect([code, json.episodes.map(({ verdict }) => verdict)]).toEqual([
      3,
      ['passed', 'ungraded', 'ungraded'],
    ]);
  });

  test('2 when a broken task is left out, and 0 when only a good one is asked for', async () => {
    const dir = shop({}, { files: { 'b.task.yaml': 'id: b\nuser: [' } });
    const { code, json, stderr } = await rehearse(['run', dir, '--json']);
    expect([code, json.episodes[0].verdict, json.skipped]).toEqual([2, 'passed', ['b']]);
    expect(stderr).toContain('b.task.yaml:2:7: error: This [ is never closed.');
    expect((await rehearse(['run', dir, '--task', 'a'])).code).toBe(0);
    expect((await rehearse(['run', join(dir, 'a.task.yaml')])).code).toBe(0);
  });

  test.each([
    [['--task', 'b'], 'Unknown task "b". Did you mean "a"?'],
    [['--persona', 'hardd'], 'Did you mean "hard"?'],
    [['--trials', '0'], 'Give a whole number, 1 or more.'],
    [['--modality', 'smoke'], 'Unknown modality "smoke"'],
    [['--model', 'gpt'], 'OPENAI_API_KEY is not set'],
    [['--base-url', 'http://127.0.0.1:1/v1'], '--base-url needs a model'],
    [['--model', 'm', '--base-url', 'nowhere'], 'starts with http://'],
    [['--frobnicate'], 'unknown option'],
    [['missing'], 'There is no file or folder missing.'],
  ])('2 for %j, with the cause and no stack trace', async (flags, words) => {
    const { code, stderr, json } = await rehearse(['run', ...flags, '--json'], { cwd: shop() });
    expect(code).toBe(2);
    expect(json.error).toContain(words);
    expect(stderr).toContain(words);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('2 when the run cannot be stored, before any model is called', async () => {
    const server = await modelServer({});
    const { code, stderr } = await rehearse([
      'run',
      shop({}, { files: { '.rehearse': 'a file' } }),
      ...on(server),
    ]);
    expect([code, server.headers]).toEqual([2, []]);
    expect(stderr).toContain('Cannot store the run');
  });
});

test('filters cross tasks, personas and trials, and offline results say so', async () => {
  const dir = workspace({}, 'examples/parcels');
  const flags = [
    '--task',
    'damaged-parcel,redirect-to-locker',
    '--persona',
    'easy',
    '--persona',
    'Hurried',
    '--trials',
    '2',
  ];
  const { json } = await rehearse(['run', dir, ...flags, '--json']);
  expect([json.offline, new Set(json.episodes.map(({ id }) => id)).size]).toEqual([true, 8]);
  expect((await rehearse(['run', dir])).stdout).toMatch(/4 passed, 0 failed \[offline\].*--model/s);
});

describe('keys', () => {
  const env = {
    OPENAI_API_KEY: 'sk-openai-secret',
    OPENAI_ORG_ID: 'org-secret',
    OPENAI_CUSTOM_HEADERS: 'x-team: secret',
    OWN_KEY: 'own-secret',
  };
  const suiteOn = (server, more) =>
    shop(script, { config: { models: { agent: { name: 'm', base_url: server.url, ...more } } } });

  test("a server that only the suite names gets nothing of OpenAI's", async () => {
    const server = await modelServer({ agent: ['No.'] });
    await rehearse(['run', suiteOn(server)], { env });
    expect(JSON.stringify(server.headers[0])).not.toContain('secret');
  });

  test("api_key_env and the user's own flags decide which key goes where", async () => {
    const [server, other] = [
      await modelServer({ agent: ['No.'] }),
      await modelServer({ agent: ['No.'] }),
    ];
    const dir = suiteOn(server, { api_key_env: 'OWN_KEY', temperature: 0.5 });
    await rehearse(['run', dir], { env });
    await rehearse(['run', dir, '--base-url', other.url], { env });
    await rehearse(['run', shop(script), '--model', 'm'], {
      env: { ...env, OPENAI_BASE_URL: other.url },
    });
    expect([...server.headers, ...other.headers].map(({ authorization }) => authorization)).toEqual(
      ['Bearer own-secret', undefined, 'Bearer sk-openai-secret'],
    );
    expect(server.requests.agent[0].temperature).toBe(0.5);
  });

  test('a key that the server quotes back reaches neither the output nor the run', async () => {
    const server = await modelServer({
      agent: [status(401, { error: { message: 'Bad key own-secret' } })],
    });
    const dir = suiteOn(server, { api_key_env: 'OWN_KEY' });
    const { stdout, stderr } = await rehearse(['run', dir], { env });
    const runs = join(dir, '.rehearse/runs');
    expect(stdout).toContain('Bad key [key]');
    expect(stdout + stderr + readFileSync(join(runs, readdirSync(runs)[0]))).not.toContain(
      'secret',
    );
  });
});

test('the metrics that have no value share one line, with their reasons', async () => {
  const { stdout } = await rehearse(['run', shop(), '--metrics']);
  expect(stdout).toMatch(/^success +Goal rate +1\.00/m);
  expect(stdout).toMatch(/^No value: .*mrs, to \(needs a task both in text and by voice\); /m);
  expect(stdout).not.toMatch(/^mrs /m);
});

test('a suite one folder down is named, and --suite finds it', async () => {
  const cwd = workspace();
  await rehearse(['init', 'tests'], { cwd });
  expect((await rehearse(['run'], { cwd })).stderr).toContain("Name the suite's folder: tests.");
  expect((await rehearse(['run', '--suite', 'tests'], { cwd })).code).toBe(0);
});

test('a run whose task names a tool alone opens again', async () => {
  const dir = shop({ expect: { calls: ['list_orders'], actions: ['list_orders'] } });
  await rehearse(['run', dir]);
  expect((await rehearse(['report', '--suite', dir, '--json'])).json.summary.passed).toBe(1);
});
