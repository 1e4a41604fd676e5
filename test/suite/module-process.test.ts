import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as library from '../../src/index';
import { loadSuite } from '../../src/suite/load';
import { Engine } from '../../src/views/worker/engine';
import { rehearse } from '../support/cli';
import { ROOT, workspace } from '../support/workspace';

const PATIENTLY = { timeout: 40_000 };
const LOOP = 'for (;;);';
const NOTE_PID = "require('node:fs').writeFileSync(__dirname + '/pid', String(process.pid));";

/** Each task is the lines of its script. It passes if the agent says "Done". */
function suiteOf({ scripts = { a: ['ok'] }, expected = {}, limits = {}, ...files }) {
  const tasks = Object.entries(scripts).map(([id, script]) => [
    `${id}.task.yaml`,
    JSON.stringify({ user: { script }, expect: { says: ['Done'], ...expected } }),
  ]);
  const config = { agent: { module: 'bot.js' }, domain: files['own.js'] && 'own.js', limits };
  return workspace({
    'rehearse.yaml': JSON.stringify(config),
    ...Object.fromEntries(tasks),
    ...files,
  });
}

/** An agent that runs `code` when it hears "odd". */
const agent = (code, top = '') => ({
  'bot.js': `${top}
    export default async ({ messages, conversation }) => {
      if (messages.at(-1).content === 'odd') { ${code} }
      return 'Done.';
    };`,
});

/** A domain whose tool notes what the customer said. `parts` run when that is "odd". */
const domain = ({ top = '', tool = '', identifies = '', sync = '', assertion = '' }) => ({
  'bot.js': `export default ({ messages }) => messages.at(-1).role === 'tool' ? 'Done.'
    : { tool_calls: [{ name: 'note', arguments: { word: messages.at(-1).content } }] };`,
  'own.js': `${top}
    export default {
      state: { word: '' },
      tools: { note: { effect: 'write', public: true, parameters: { word: 'string' },
        async run(state, { word }) { if (word === 'odd') { ${tool} } return state.word = word; },
        identifies(word) { if (word === 'odd') { ${identifies} } return true; } } },
      sync({ word }) { if (word === 'odd') { ${sync} } },
      functions: { sound({ word }) { if (word === 'odd') { ${assertion} } return true; } },
    };`,
  expected: { asserts: [{ call: 'sound' }] },
});

const ODD_AMONG_THREE = { a: ['ok'], b: ['odd'], c: ['ok'] };
const run = (dir, ...flags) => rehearse(['run', dir, '--json', ...flags]);
const verdictsOf = ({ episodes }) =>
  episodes.toSorted((a, b) => a.task.localeCompare(b.task)).map(({ verdict }) => verdict);
const pidIn = (dir) => existsSync(join(dir, 'pid')) && Number(readFileSync(join(dir, 'pid')));

function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // A process that nobody has waited for still has its number.
    return !existsSync('/proc/self') || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

describe('only its own episode is ungraded', { tags: 'slow' }, () => {
  const limits = { timeout: 1, tool_timeout: 1 };
  test.each([
    ['an agent exits', agent('process.exit(0);'), 'called process.exit(0) (bot.js:2)'],
    ['an agent catches its own exit', agent('try { process.exit(); } catch {}'), 'process.exit()'],
    ['an agent sets the exit code', agent('process.exitCode = 0;'), 'set process.exitCode'],
    ['an agent kills itself', agent("process.kill(process.pid, 'SIGKILL');"), 'ended with SIGKILL'],
    ['an agent only reasons', agent("return '<think>Done.</think>';"), 'your agent in bot.js'],
    ['an agent loops', agent(LOOP), 'stuck for over 1 s (limits.timeout)'],
    ['an agent loops on promises', agent('for (;;) await 0;'), 'limits.timeout'],
    [
      'an agent waits for a program',
      agent("require('node:child_process').execSync('sleep 600');"),
      'limits.timeout',
    ],
    [
      "an agent's timer throws while it waits",
      agent("await new Promise(() => setTimeout(() => { throw new Error('Lost'); }));"),
      'left an error unhandled: Lost',
    ],
    ['a tool exits', domain({ tool: 'process.exit(0);' }), 'note gave no result: own.js called'],
    ['a tool loops', domain({ tool: LOOP }), 'stuck for over 1 s (limits.tool_timeout)'],
    [
      'a tool spins between waits',
      domain({ tool: 'for (;;) await new Promise(setImmediate);' }),
      'limits.tool_timeout',
    ],
    ['"identifies" loops', domain({ identifies: LOOP }), 'of note gave no result'],
    ['sync exits', domain({ sync: 'process.exit(1);' }), 'sync gave no result'],
    ['an assertion loops', domain({ assertion: LOOP }), 'sound gave no result'],
  ])('when %s', async (_, files, why) => {
    const dir = suiteOf({ ...files, scripts: ODD_AMONG_THREE, limits });
    const { code, json, stdout } = await run(dir, '--concurrency', '1');
    expect([code, verdictsOf(json)]).toEqual([3, ['passed', 'ungraded', 'passed']]);
    expect(stdout).toContain(why);
  });

  test('when an agent runs out of memory', async () => {
    const greedy = agent('const all = []; for (;;) all.push(Array(1e6).fill(1.5));');
    const dir = suiteOf({ ...greedy, scripts: ODD_AMONG_THREE });
    const env = { NODE_OPTIONS: '--max-old-space-size=128' };
    const { json, stdout } = await rehearse(['run', dir, '--json', '--concurrency', '1'], { env });
    expect(verdictsOf(json)).toEqual(['passed', 'ungraded', 'passed']);
    expect(stdout).toContain('memory runs out');
  });

  test('when others wait behind a loop', async () => {
    const scripts = { a: ['odd'], b: ['ok'], c: ['ok'] };
    const { json } = await run(suiteOf({ ...agent(LOOP), scripts, limits }));
    expect(verdictsOf(json)).toEqual(['ungraded', 'passed', 'passed']);
  });
});

describe('an agent that remembers its conversations', () => {
  // The odd episode acts while the other is between its two moves.
  const remembering = (code) =>
    suiteOf({
      'bot.js': `const known = new Set();
        let meet;
        const met = new Promise((resolve) => { meet = resolve; });
        export default async ({ messages, conversation }) => {
          const heard = messages.at(-1).content;
          if (heard === 'odd') { await met; setImmediate(() => { ${code} }); await new Promise(() => {}); }
          if (heard === 'second') return known.has(conversation) ? 'Done.' : 'Who are you?';
          known.add(conversation);
          meet();
          return 'Go on.';
        };`,
      scripts: { a: ['odd'], b: ['first', 'second'] },
    });

  test("keeps them through another episode's exit", async () => {
    const { json } = await run(remembering('process.exit(0);'));
    expect(verdictsOf(json)).toEqual(['ungraded', 'passed']);
  });

  test('is not failed for those that it loses with its process', async () => {
    const { json } = await run(remembering("process.kill(process.pid, 'SIGKILL');"));
    expect(verdictsOf(json)).toEqual(['ungraded', 'ungraded']);
  });
});

test('the calls of an async agent overlap, and share its variables', async () => {
  const top = 'let here = 0, open; const allHere = new Promise((resolve) => { open = resolve; });';
  const dir = suiteOf({
    ...agent('if (++here === 4) open(); await allHere;', top),
    scripts: { a: ['odd'] },
  });
  expect((await run(dir, '--trials', '4')).json.summary.passed).toBe(4);
});

test('after a promise is left rejected the run goes on, and says so', async () => {
  const code = "Promise.reject(new Error('Late'));";
  const { json, stderr } = await run(suiteOf({ ...agent(code), scripts: ODD_AMONG_THREE }));
  expect(verdictsOf(json)).toEqual(['passed', 'passed', 'passed']);
  expect(stderr).toContain('left an error unhandled at bot.js:2: Late');
});

test.each([
  ['exits', agent('', '0;\nprocess.exit(0);'), { file: 'bot.js', line: 2 }, 'process.exit(0)'],
  [
    'is killed',
    domain({ top: "process.kill(process.pid, 'SIGKILL');" }),
    { file: 'own.js' },
    'SIGKILL',
  ],
  ['loops', domain({ top: LOOP }), { file: 'own.js' }, 'limits.tool_timeout'],
])('a module that %s as it loads is a finding', { tags: 'slow' }, async (_, files, place, why) => {
  const { code, json } = await run(suiteOf({ ...files, limits: { tool_timeout: 1 } }));
  expect([code, json.findings]).toMatchObject([
    2,
    [{ ...place, message: expect.stringContaining(why) }],
  ]);
});

test('all that a module writes to stdout goes to stderr, with keys hidden and commands made inert', async () => {
  const noisy = agent(`
    console.log('one');
    require('node:fs').writeSync(1, 'two\\n');
    require('node:child_process').execSync('echo three', { stdio: 'inherit' });
    const key = process.env.OPENAI_API_KEY;
    process.stdout.write(':');
    await new Promise((done) => setTimeout(done, 10));
    process.stdout.write(':error::' + key.slice(0, 6));
    await new Promise((done) => setTimeout(done, 10));
    process.stdout.write(key.slice(6));`);
  const dir = suiteOf({ ...noisy, scripts: { a: ['odd'] } });
  const env = { OPENAI_API_KEY: 'sk-0123456789abcdef' };
  const { code, stderr } = await rehearse(['run', dir, '--json'], { env });
  expect([code, stderr.split('\n')]).toEqual([
    0,
    expect.arrayContaining(['one', 'two', 'three', ': :error::[key]']),
  ]);
});

test("no part of a key is left where an agent's error is cut short", async () => {
  const failing = agent("throw new Error('x'.repeat(285) + process.env.OPENAI_API_KEY);");
  const dir = suiteOf({ ...failing, scripts: { a: ['odd'] } });
  const env = { OPENAI_API_KEY: 'sk-0123456789abcdefghijklmnop' };
  expect((await rehearse(['run', dir, '--json'], { env })).stdout).toContain('x[key]');
});

test("an agent's BigInt keeps its digits", async () => {
  const call = "{ name: 'pay', arguments: { id: 12345678901234567891n, count: 2n } }";
  const dir = suiteOf({
    ...agent(`return { content: 'Done.', calls_made: [${call}] };`),
    scripts: { a: ['odd'] },
  });
  const events = [];
  await library.run(dir, { onEvent: (event) => events.push(event) });
  expect(events.find(({ type }) => type === 'result').args).toEqual({
    id: '12345678901234567891',
    count: 2,
  });
});

describe("a module's process does not outlive", () => {
  const looping = () =>
    suiteOf({ ...agent(NOTE_PID + LOOP), scripts: { a: ['odd'] }, limits: { timeout: 600 } });
  const started = async (dir) => {
    await expect.poll(() => pidIn(dir), PATIENTLY).toBeTruthy();
    return pidIn(dir);
  };

  test.each([
    ['SIGINT', 3],
    ['SIGTERM', 3],
    ['SIGKILL', null],
  ])('%s, even in a loop', { tags: 'slow' }, async (signal, exit) => {
    const dir = looping();
    const running = run(dir);
    const pid = await started(dir);
    running.child.kill(signal);
    expect((await running).code).toBe(exit);
    await expect.poll(() => isAlive(pid), PATIENTLY).toBe(false);
  });

  test('a load that is cancelled', { tags: 'slow' }, async () => {
    const dir = suiteOf({ ...agent('', NOTE_PID + LOOP), limits: { timeout: 600 } });
    const cancel = new AbortController();
    const loading = loadSuite(dir, { trusted: true, signal: cancel.signal });
    const pid = await started(dir);
    cancel.abort();
    expect([(await loading).suite, isAlive(pid)]).toEqual([undefined, false]);
  });

  test("the editor's worker", async () => {
    const dir = looping();
    const engine = new Engine(join(ROOT, 'dist/worker.js'));
    const running = engine.ask('run', { dir, unsaved: {}, overrides: {}, keys: {}, selection: {} });
    const pid = await started(dir);
    engine.dispose();
    await expect(running).rejects.toThrow('shutting down');
    await expect.poll(() => isAlive(pid), PATIENTLY).toBe(false);
  });

  const lingering = () => suiteOf(domain({ top: `${NOTE_PID} setInterval(() => {}, 1000);` }));

  test("the editor's check", async () => {
    const dir = lingering();
    const engine = new Engine(join(ROOT, 'dist/worker.js'));
    onTestFinished(() => engine.dispose());
    const { tools } = await engine.ask('inspect', { dir, unsaved: {}, trusted: true });
    expect([tools.length, isAlive(pidIn(dir))]).toEqual([1, false]);
  });

  test('a call of the library, which leaves the modules of other calls alone', async () => {
    const dirs = [lingering(), lingering()];
    const [, played] = await Promise.all([
      library.check(dirs[0]),
      library.run(dirs[1], { trials: 20 }),
    ]);
    expect([played.summary.passed, dirs.map((dir) => isAlive(pidIn(dir)))]).toEqual([
      20,
      [false, false],
    ]);
  });
});
