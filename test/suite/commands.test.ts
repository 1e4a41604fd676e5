import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadSuite } from '../../src/suite/load';
import { LoadMemory } from '../../src/suite/loader';
import { rehearse } from '../support/cli';
import { strictShop } from '../support/loop';
import { shop } from '../support/shop';
import { write } from '../support/workspace';

const COUNTING = `
  require('node:fs').appendFileSync('ran', 'x');
  console.log(require('node:fs').readFileSync('words.txt', 'utf8'));
`;
const withPrompt = (prompt, files = {}) => shop({}, { config: { prompt }, files });
const load = (dir, options = {}) => loadSuite(dir, { trusted: true, ...options });
const script = (code, more = {}) => ({ command: ['node', '-e', code], ...more });

test('the model gets what a program prints, and a copy holds its lines', async () => {
  const { cli, server, dir } = await strictShop({
    config: { prompt: ['prompt.md', { command: 'python3 "make prompt.py" --env \'pro d\'' }] },
    prompt: 'You are the shop agent.',
    files: { 'make prompt.py': 'import sys\nprint("Café in " + sys.argv[2] + ".\\r\\nBe brief.")' },
  });
  expect((await cli('run')).code).toBe(0);
  expect(server.requests.agent[0].messages[0].content).toBe(
    'You are the shop agent.\n\nCafé in pro d.\nBe brief.',
  );
  const folder = join(dir, '.rehearse/printed');
  const [ignore, copy] = readdirSync(folder).sort();
  const written = statSync(join(folder, copy)).mtimeMs;
  expect((await load(dir)).prompt[1]).toEqual({
    file: `.rehearse/printed/${copy}`,
    text: readFileSync(join(folder, copy), 'utf8'),
    printed: true,
  });
  expect([ignore, statSync(join(folder, copy)).mtimeMs]).toEqual(['.gitignore', written]);
});

test('only one final line break goes, and a copy that cannot be written stops nothing', async () => {
  const dir = withPrompt(script('console.log("Hello.\\n")'), { '.rehearse': 'A file.' });
  expect((await load(dir)).suite?.prompt[0].text).toBe('Hello.\n');
});

test('typing does not run it again, and a fresh look does', async () => {
  const dir = withPrompt({ command: 'node p.js' }, { 'p.js': COUNTING, 'words.txt': 'One.' });
  const memory = new LoadMemory();
  const first = await load(dir, { memory });
  write(dir, { 'words.txt': 'Two.' });
  expect((await load(dir, { memory })).prompt[0].text).toBe('One.');
  expect(readFileSync(join(dir, 'ran'), 'utf8')).toBe('x');
  memory.forgetOutside();
  const { suite } = await load(dir, { memory });
  expect(suite?.prompt[0].text).toBe('Two.');
  expect(suite?.fingerprint).not.toBe(first.suite?.fingerprint);
});

test('without trust it is not run, half a prompt is no suite, and lint and score say so', async () => {
  const dir = withPrompt(['prompt.md', { command: 'node p.js' }], { 'p.js': COUNTING });
  const { suite, servers } = await loadSuite(dir);
  expect([suite, servers.map(({ allowed }) => allowed)]).toEqual([undefined, [false]]);
  expect((await rehearse(['lint', dir])).stdout).toContain('the prompt that it prints is not read');
  write(dir, {
    'log.json': '[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hi"}]',
  });
  expect((await rehearse(['score', 'log.json'], { cwd: dir })).stderr).toContain('not held to');
  expect(existsSync(join(dir, 'ran'))).toBe(false);
});

test.each([
  [{ command: 'no-such-program x' }, '"no-such-program" cannot be started: there is no such'],
  [{ command: ['python3', '-c', 'raise KeyError("x")'] }, /exit code 1: .*KeyError: 'x'/],
  [script('throw new RangeError("Boom")'), 'RangeError: Boom'],
  [script('console.error("Hm")'), 'printed nothing, and ended with exit code 0: Hm'],
  [
    script('console.error("Waiting"); setInterval(() => {}, 9)', { timeout: 2 }),
    'did not end within 2 s (timeout): Waiting',
  ],
  [{ command: ['python3', '-c', 'while True: print("x" * 99999)'] }, 'printed over 8 MB'],
  [script('process.stdout.write(Buffer.from([65, 233, 65]))'), 'not UTF-8'],
  [script('1', { pass_env: ['NOT_SET_ANYWHERE'] }), 'needs the variable NOT_SET_ANYWHERE'],
  [{ command: 'cd app && node p.js' }, 'no shell'],
  [{ command: 'MODE=a node p.js' }, 'go under "env"'],
  [{ command: 'node "p.js' }, 'never closed'],
  [{ comand: 'node p.js' }, 'Did you mean "command"'],
])('%j is an error at its line', async (prompt, message) => {
  const { suite, findings } = await load(withPrompt(prompt));
  expect(suite).toBeUndefined();
  expect(findings).toMatchObject([{ file: 'rehearse.yaml', line: 2, severity: 'error' }]);
  expect(findings[0].message).toMatch(message);
});

test('it gets only the variables that are named, and they stay out of its error', async () => {
  const code = 'const e = process.env; console.error(e.SHOP_KEY, e.OTHER, e.MODE); process.exit(3)';
  const dir = withPrompt(script(code, { pass_env: ['SHOP_KEY'], env: { MODE: 'test' } }));
  const env = { SHOP_KEY: 'shop-key-12345', OTHER: 'other' };
  expect((await rehearse(['check', dir], { env })).stdout).toContain(
    'exit code 3: [SHOP_KEY] undefined test',
  );
});

test('tool definitions come from commands and files together', async () => {
  const dir = shop(
    { expect: { calls: [{ tool: 'get_a' }] } },
    {
      files: {
        'shop.domain.yaml': `
          import:
            - command: node tools.js
            - b.json
            - command: [node, -e, 'console.log("- name: get_c")']
          tools:
            get_a: { returns: found }
        `,
        'tools.js': `console.log(JSON.stringify([{ type: 'function', function: { name: 'get_a', description: 'A' } }]))`,
        'b.json': '[{ "name": "get_b" }]',
      },
    },
  );
  const { tools } = await load(dir);
  expect(tools.map(({ info }) => `${info.name} ${info.description}`.trim())).toEqual([
    'get_a A',
    'get_b',
    'get_c',
  ]);
  expect((await rehearse(['run', dir])).code).toBe(0);
  const { suite, findings } = await loadSuite(dir);
  expect([suite, findings.map(({ rule }) => rule)]).toEqual([
    undefined,
    ['untrusted', 'untrusted'],
  ]);
});
