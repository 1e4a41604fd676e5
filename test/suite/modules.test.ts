import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { planRun } from '../../src/runner/plan';
import { runPlan } from '../../src/runner/run';
import { loadSuite } from '../../src/suite/load';
import { applyChanges } from '../../src/world/state';
import { check } from '../support/check';
import { rehearse } from '../support/cli';
import { calls } from '../support/model-server';
import { play } from '../support/play';
import { shop } from '../support/shop';
import { ROOT, workspace } from '../support/workspace';

const task = { user: { script: ['Go.'] }, expect: { state: ['state.n == 1'] } };
const counter = (run) =>
  `export default { state: { n: 0 }, tools: { add: { effect: 'write', ${run} } } };`;
const onModule = (files, more) =>
  play({
    task,
    config: { domain: Object.keys(files)[0] },
    files,
    agent: [calls('add'), 'Done.'],
    ...more,
  });

test.each(
  Object.entries({
    'TypeScript with imports of all kinds': {
      'own.ts': `
        import { basename } from 'node:path';
        import { defineDomain } from 'rehearse';
        import state from './data.json';
        import { type Counter, STEP } from './lib/step.js';
        import pad from 'pad';
        enum Effect { Write = 'write' }
        export default defineDomain({ state, tools: { add: { effect: Effect.Write, async run(s: Counter) { s.n += await STEP; return pad(basename(import.meta.url)); } } } });
      `,
      'lib/step.ts':
        'export interface Counter { n: number }\nexport const STEP = Promise.resolve(1);',
      'data.json': '{ "n": 0 }',
      'node_modules/pad/index.js': 'module.exports = (text) => text;',
    },
    'an ES module': { 'own.mjs': counter('run(state) { state.n++; }') },
    CommonJS: {
      'own.cjs': counter('run(state) { state.n++; }').replace('export default', 'module.exports ='),
    },
  }),
)('%s runs with no build step', async (_, files) => {
  expect((await onModule(files)).verdict).toBe('passed');
});

describe('a tool that throws', () => {
  test('an error of its own fails the call, and its edits are undone', async () => {
    const { transcript, verdict } = await onModule({
      'own.js': counter("run(state) { state.n++; throw new Error('No.'); }"),
    });
    expect([transcript[1], verdict]).toEqual(['agent add error: No.', 'failed']);
  });

  test.each([
    ['state.missing.n++;', 'Cannot read properties of undefined', 3],
    ['state.n = new Date();', 'the state must be JSON, and n is not', 1],
    ['return Array(200).fill().reduce((a) => ({ a }));', 'its result is nested more', 1],
    ['state.n = Array(200).fill().reduce((a) => [a]);', 'the state is nested more', 1],
  ])('for the bug %s leaves the episode ungraded, at its line', async (bug, words, line) => {
    const { verdict, events } = await onModule({
      'own.ts': counter(`run(state: any) {\n\n${bug}\n}`),
    });
    expect([verdict, events.at(-2).finding]).toMatchObject([
      'ungraded',
      { file: 'own.ts', line, message: expect.stringContaining(words) },
    ]);
  });

  test('or hangs can be cancelled', async () => {
    const controller = new AbortController();
    const server = createServer(() => controller.abort()).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const files = {
      'own.js': counter(`run: () => fetch('http://127.0.0.1:${server.address().port}')`),
    };
    expect((await onModule(files, { signal: controller.signal })).ending.reason).toBe('cancelled');
  });
});

test.each([
  ['const a = 1;\nconst b: = 2;\n^^^^^^^^^^^^^ error: own.ts cannot be loaded: Unexpected token\n'],
  ["const a = 1;\nthrow new Error('Not today');\n^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: Not today\n"],
  [
    "import { x } from './gone';\n^^^^^^^^^^^^^^^^^^^^^^^^^^^ error: Cannot read gone: there is no such file\nexport default x;",
  ],
  [
    'export default { tools: {\n  a: { efect: 1, run() {} } } };\n       ^^^^^ error: Did you mean "effect"?\n',
  ],
  ['export default { tools: {\n  a: {} } };\n  ^ error: tools.a.run: This must be a function\n'],
])('a broken module is reported at its place (%#)', (text) =>
  check({ 'rehearse.yaml': 'prompt: prompt.md\ndomain: own.ts', 'own.ts': text }),
);

test.each([
  'const EMPTY = []; export default { tools: { add: { run(state) { state.cart ??= EMPTY; state.cart.push(1); } } } };',
  'export default { tools: { add: { run(state) { state.id = Math.random(); } } } };',
])('a module that cannot repeat itself is caught (%#)', (text) =>
  check({
    'rehearse.yaml': 'prompt: prompt.md\ndomain: own.js',
    'own.js': text,
    'a.task.yaml':
      'user: { goal: Add. }\nexpect: { actions: [add] }\n                   ^^^^^ error: Run twice\n',
  }),
);

test('a module that leaves work running neither keeps the command alive nor crashes it', async () => {
  const run = (text) =>
    rehearse([
      'run',
      shop(
        { ...task, expect: { actions: ['add'] } },
        { config: { domain: 'own.js' }, files: { 'own.js': text } },
      ),
    ]);
  const own =
    "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\n";
  expect(
    (await run(`${own}setInterval(() => {}, 1000);${counter('run(state) { state.n++; }')}`)).code,
  ).toBe(0);
  const { code, stderr } = await run(counter("run() { Promise.reject(new Error('Late')); }"));
  expect([code, stderr]).toEqual([0, expect.stringContaining('unhandled at own.js:1: Late\n')]);
});

test('a module is loaded only if trusted, and then with its unsaved edits', async () => {
  const files = {
    'own.js': "require('node:fs').writeFileSync(__dirname + '/ran', ''); exports.tools = {};",
  };
  const dir = shop(task, { config: { domain: 'own.js' }, files });
  const { suite, tasks, findings } = await loadSuite(dir);
  expect([suite, tasks.length, findings[0].severity, existsSync(join(dir, 'ran'))]).toEqual([
    undefined,
    1,
    'info',
    false,
  ]);
  const unsaved = { [join(dir, 'own.js')]: counter('run() {}') };
  expect((await loadSuite(dir, { trusted: true, unsaved })).tools).toMatchObject([
    { info: { name: 'add' } },
  ]);
});

test("a module's logging stays out of --json", async () => {
  const files = { 'own.js': counter("run(state) { console.log('noise'); state.n++; }") };
  const { json, stderr } = await rehearse([
    'run',
    shop({ ...task, expect: { actions: ['add'] } }, { config: { domain: 'own.js' }, files }),
    '--json',
  ]);
  expect([json.episodes[0].verdict, stderr]).toEqual(['passed', expect.stringContaining('noise')]);
});

test('a domain file can annotate, replace and add to the tools that it extends', async () => {
  const domain = `
    extends: retail
    tools:
      get_user_details: { identifies: true }
      calculate: { returns: 42 }
      wave: { description: Waves. }
  `;
  const { tools, findings } = await loadSuite(
    shop({ expect: { calls: ['wave'] } }, { files: { 'shop.domain.yaml': domain } }),
  );
  const info = (name) => tools.find((tool) => tool.info.name === name).info;
  expect([findings, tools.length]).toEqual([[], 17]);
  expect(info('get_user_details')).toMatchObject({
    identifies: true,
    parameters: { required: ['user_id'] },
  });
  expect(info('calculate').parameters.required).toEqual([]);
});

test("a module's changes are recorded whole", async () => {
  const files = {
    'own.js': counter(
      'run(state) { state.n++; state.list.splice(0, 2); state.more = [1]; }',
    ).replace('n: 0', 'n: 0, list: [1, 2, 3]'),
  };
  const { changes } = (await onModule(files)).events.find(({ type }) => type === 'result');
  expect(applyChanges({ n: 0, list: [1, 2, 3] }, changes)).toEqual({ n: 1, list: [3], more: [1] });
});

test('an episode never reads the parts of the state that it does not use', async () => {
  const files = { 'own.js': counter('run(state) { state.n++; }') };
  const loaded = await loadSuite(
    shop({ ...task, expect: { actions: ['add'] } }, { config: { domain: 'own.js' }, files }),
    { trusted: true },
  );
  const touched = [];
  loaded.suite.domain.state = {
    n: 0,
    big: {
      records: {
        get first() {
          return touched.push('first');
        },
      },
    },
  };
  const { signal } = new AbortController();
  const events = [];
  await runPlan(await planRun(loaded, {}, signal), {
    overrides: {},
    keys() {},
    remedies: {},
    signal,
    emit(event) {
      // Before its episodes, a run reads the state to fingerprint it and hand it to the module.
      if (event.type === 'started') touched.length = 0;
      events.push(JSON.stringify(event));
    },
  });
  expect([JSON.parse(events.at(-1)).checks[0].holds, touched]).toEqual([true, []]);
});

test("the template's types accept it, and catch a wrong argument", { tags: 'slow' }, () => {
  const wrong = `
    import { defineDomain } from 'rehearse';
    defineDomain({ state: { n: 0 }, tools: { add: { parameters: { by: 'string' }, run(state, { by }) {
      // @ts-expect-error
      state.n = by;
    } } } });
  `;
  const cwd = workspace({ 'wrong.ts': wrong }, 'templates/module');
  const compile = () =>
    execFileSync(
      process.execPath,
      [
        join(ROOT, 'node_modules/typescript/bin/tsc'),
        '--noEmit',
        '--strict',
        'library.ts',
        'wrong.ts',
      ],
      { cwd },
    );
  expect(compile).not.toThrow();
});
