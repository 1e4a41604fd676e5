import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './workspace';

/** Runs the built command line as a user would, with none of this machine's OpenAI settings. */
export function rehearse(args, { cwd = ROOT, env = {} } = {}) {
  const clean = Object.entries(process.env).filter(([name]) => !name.startsWith('OPENAI_'));
  const options = { cwd, env: { ...Object.fromEntries(clean), ...env }, maxBuffer: 2 ** 28 };
  let child;
  const result = new Promise((resolve) => {
    child = execFile(
      process.execPath,
      [join(ROOT, 'dist/cli.js'), ...args],
      options,
      (_, stdout, stderr) =>
        resolve({
          code: child.exitCode,
          stdout,
          stderr,
          json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined,
        }),
    );
  });
  return Object.assign(result, { child });
}
