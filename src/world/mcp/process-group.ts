import type { ChildProcessWithoutNullStreams, SpawnOptions } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';

const GRACE_MS = 1000;
const HAS_GROUPS = process.platform !== 'win32';

/** It waits for its stdin to close, which happens however our process or thread comes to an end. */
const WATCHDOG = 'read _; kill -TERM "-$0" && sleep 1 && kill -KILL "-$0"';

export interface ProcessGroup {
  child: ChildProcessWithoutNullStreams;
  /** Closes the program's stdin, and then ends whatever is left of it. One that does not heed its stdin is ended `atOnce`. */
  end(options?: { atOnce: boolean }): Promise<void>;
}

/** Starts a program so that neither it nor its own children, as under `npx`, outlive this thread. */
export function startGroup(
  command: string,
  args: readonly string[],
  options: SpawnOptions,
): ProcessGroup {
  // On Windows `npx` is a .cmd file, which Node's own spawn cannot start.
  const child = spawn(command, args, {
    ...options,
    detached: HAS_GROUPS,
    windowsHide: true,
  }) as ChildProcessWithoutNullStreams;
  const { pid } = child;
  if (pid === undefined) return { child, end: async () => {} };
  const watchdog = HAS_GROUPS ? watch(pid) : undefined;
  const exited = new Promise<true>((done) => child.once('exit', () => done(true)));
  const exitsSoon = () => Promise.race([exited, sleep(GRACE_MS, false, { ref: false })]);
  // Done at once, since the group's number may later be another's.
  const swept = exited.then(() => {
    if (HAS_GROUPS) signal(pid, 'SIGKILL');
    watchdog?.kill('SIGKILL');
  });
  return {
    child,
    async end({ atOnce } = { atOnce: false }) {
      child.stdin.end();
      const isRunning = child.exitCode === null && child.signalCode === null;
      if (atOnce ? isRunning : !(await exitsSoon())) signal(pid, 'SIGTERM');
      if (!(await exitsSoon())) signal(pid, 'SIGKILL');
      if (await exitsSoon()) await swept;
    },
  };
}

function watch(pid: number) {
  return spawn('/bin/sh', ['-c', WATCHDOG, String(pid)], {
    // In a group of its own, it is spared the Ctrl+C that it has to clean up after.
    detached: true,
    env: { PATH: process.env.PATH },
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => {});
}

function signal(pid: number, name: NodeJS.Signals): void {
  if (!HAS_GROUPS) {
    const taskkill = `${process.env.SystemRoot}\\System32\\taskkill.exe`;
    spawn(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).on('error', () => {});
    return;
  }
  try {
    process.kill(-pid, name);
  } catch {
    // Nothing is left of the group.
  }
}
