import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, workspace, write } from '../support/workspace';

// npm hands its own settings down to scripts, and a user's shell has none of them.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI_|npm_(?!config_(registry|cache|userconfig)))/.test(name),
  ),
);

async function sh(cwd, program, ...args) {
  const done = promisify(execFile)(program, args, { cwd, env });
  const { stdout } = await done.catch(({ message, stdout }) =>
    Promise.reject(new Error(`${message}\n${stdout}`)),
  );
  return stdout;
}

/** The files that a clone would have, as they stand now. */
async function checkout() {
  const dir = workspace();
  const files = (
    await sh(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
  ).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(dir, file));
  return dir;
}

/** Installs Rehearse in a new project, and plays an episode there. */
async function projectWith(source) {
  const dir = workspace({ 'package.json': '{ "type": "module" }' });
  await sh(
    dir,
    'npm',
    'install',
    '--save-dev',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    source,
  );
  const rehearse = (...args) => sh(dir, 'npx', '--no', 'rehearse', ...args);
  await rehearse('init', 'support');
  expect(await rehearse('run', 'support')).toMatch(/[1-9] passed, 0 failed/);
  expect(await rehearse('report', '--suite', 'support', '--format', 'html')).toContain(
    '<!doctype html>',
  );
  return dir;
}

test("from npm pack it runs outside the checkout, and the library's example has its types", async () => {
  const source = await checkout();
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  const tarball = (await sh(source, 'npm', 'pack', '--silent')).trim().split('\n').at(-1);
  const dir = await projectWith(join(source, tarball));

  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/sweeps.md'), 'utf8'));
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [] };
  write(dir, {
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'example.ts': `${example}\n// @ts-expect-error: the types are not just "any".\nsecond.metrics.nonsense;\n`,
  });
  await sh(dir, join(ROOT, 'node_modules/.bin/tsc'));
  expect(await sh(dir, 'node', 'example.js')).toMatch(/^prompt\.md:1: .*\n\d+ 1 unknown\n$/s);
  expect(
    await sh(dir, 'node', '-p', 'typeof require("rehearse").defineDomain', '--input-type=commonjs'),
  ).toBe('function\n');
});

test('from a git URL it builds itself', async () => {
  const source = await checkout();
  await sh(source, 'git', 'init', '-q');
  await sh(source, 'git', 'add', '-A');
  await sh(
    source,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-qm',
    'All',
  );
  const dir = await projectWith(`git+${pathToFileURL(source).href}`);
  expect(existsSync(join(dir, 'node_modules/rehearse/dist/types/index.d.ts'))).toBe(true);
});
