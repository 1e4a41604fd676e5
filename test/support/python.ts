import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const run = promisify(execFile);

/** The path of a Python that has these packages. They are installed once, and kept. */
export async function venvWith(name: string, packages: string[]): Promise<string> {
  const folder = resolve('.vscode-test', `python-${name}`);
  const python = join(folder, process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  // This is written last, so that an install that was cut short starts afresh.
  const marker = join(folder, 'packages.txt');
  if ((await readFile(marker, 'utf8').catch(() => undefined)) === packages.join(' ')) return python;
  await run('python3', ['-m', 'venv', '--clear', folder]);
  await run(python, ['-m', 'pip', 'install', '-q', '--disable-pip-version-check', ...packages]);
  await writeFile(marker, packages.join(' '));
  return python;
}
