import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';

export function isOnPath(program: string): boolean {
  return spawnSync(program, ['--version'], { stdio: 'ignore' }).error === undefined;
}

/** Runs a set-up step with its output on stderr, since steps take long enough to look stuck. */
export async function run(program: string, args: string[], advice: string): Promise<void> {
  const child = spawn(program, args, { stdio: ['ignore', 2, 2] });
  const [code, signal] = await once(child, 'exit').catch((error: Error) => {
    throw new Error(`Could not start ${program} (${error.message}). ${advice}`);
  });
  if (code !== 0) {
    throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? code}. ${advice}`);
  }
}
