import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { TestRunner, vi } from 'vitest';
import { ROOT } from './workspace';

const CLI = join(ROOT, 'dist/cli.js');
let isBusy = false;

/**
 * Runs the built command line as a user would, with none of this machine's OpenAI settings.
 * Starting Node is most of a command's time, so `npm test` runs it in the test's process where it
 * can. In `npm run test:full`, and in a slow test, each command has a process of its own, as `child`.
 */
export function rehearse(args, { cwd = ROOT, env = {} } = {}) {
  const isSlow = TestRunner.getCurrentTest()?.tags?.includes('slow');
  // Keys, proxies and Node's own options are read once in a process's life.
  const isReadAtStart = Object.keys(env).some((name) => name !== 'OPENAI_BASE_URL');
  const isApart = process.env.MODE === 'full' || isSlow || isBusy || isReadAtStart;
  const usual = Object.entries(process.env).filter(([name]) => !name.startsWith('OPENAI_'));
  const start = isApart ? inOwnProcess : inThisProcess;
  const running = start(args, cwd, { ...Object.fromEntries(usual), ...env });
  const result = running.then((output) => ({
    ...output,
    json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined,
  }));
  return Object.assign(result, { child: running.child });
}

function inOwnProcess(args, cwd, env) {
  const options = { cwd, env, maxBuffer: 2 ** 28 };
  let child;
  const result = new Promise((resolve) => {
    child = execFile(process.execPath, [CLI, ...args], options, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
  });
  return Object.assign(result, { child });
}

async function inThisProcess(args, cwd, env) {
  const before = { argv: process.argv, env: process.env };
  const home = process.cwd();
  const output = { stdout: '', stderr: '' };
  const spies = Object.keys(output).flatMap((name) => [
    vi.spyOn(process[name], 'on').mockImplementation(() => {}),
    vi.spyOn(process[name], 'write').mockImplementation((text, done) => {
      output[name] += text;
      done?.();
      return true;
    }),
  ]);
  isBusy = true;
  Object.assign(process, { argv: [process.execPath, CLI, ...args], env });
  try {
    process.chdir(cwd);
    const source = readFileSync(CLI, 'utf8').replace(/^#!.*/, '');
    const start = compileFunction(source, ['require', 'process']);
    const code = await new Promise((exit) =>
      start(createRequire(CLI), { ...process, exit, once() {} }),
    );
    return { code, ...output };
  } finally {
    process.chdir(home);
    Object.assign(process, before);
    for (const spy of spies) spy.mockRestore();
    isBusy = false;
  }
}
