import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { rehearse } from '../support/cli';
import { modelServer } from '../support/play';
import { venvWith } from '../support/python';
import { ROOT, workspace } from '../support/workspace';

/** A copy of an example, with its real packages, a free port, and a model that gives these replies. */
export async function installed(name, replies) {
  const dir = workspace({}, `examples/${name}`);
  const read = (file) => readFileSync(join(dir, file), 'utf8');
  const model = await modelServer({ agent: replies });
  const env = { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'loopback-key', OPENAI_MODEL: 'org/m' };

  if (existsSync(join(dir, 'package.json'))) {
    rmSync(join(dir, 'node_modules'), { recursive: true, force: true });
    symlinkSync(
      await modulesFor(name, read('package.json')),
      join(dir, 'node_modules'),
      'junction',
    );
  } else {
    const python = await venvWith(name, read('requirements.txt').trim().split(/\s+/));
    Object.assign(env, { PATH: dirname(python) + delimiter + process.env.PATH });
  }
  const port = await freePort();
  writeFileSync(join(dir, 'rehearse.yaml'), read('rehearse.yaml').replace(/\b873\d\b/g, `${port}`));
  return {
    dir,
    port,
    read,
    model,
    cli: (...args) => rehearse([...args, '--json'], { cwd: dir, env }),
  };
}

async function modulesFor(name, manifest) {
  const folder = join(ROOT, '.vscode-test', `node-${name}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), manifest);
  const args = ['install', '--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund'];
  await promisify(execFile)('npm', args, { cwd: folder, shell: process.platform === 'win32' });
  return join(folder, 'node_modules');
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
