import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';
import { MEGABYTE } from '../base/data/memory';
import { isAtOrBelow } from '../base/text/paths';

/** How far the user lets suites reach. What is absent has no limit. */
export interface Permissions {
  /** The folders whose files may be read. */
  folders?: readonly string[];
  /** The ids of the MCP servers that may be started or contacted. */
  servers?: readonly string[];
}

const KEY = 'rehearse.permissions';
const MAX_MEGABYTES = 128;

/** Whether a path is in one of the folders, both as it is written and where its links lead. */
export function isWithin(path: string, folders: readonly string[]): boolean {
  const real = folders.map(realPathOf);
  // The written path goes first, since even looking at one on another machine is a connection.
  return (
    [...folders, ...real].some((folder) => isAtOrBelow(path, folder)) &&
    real.some((folder) => isAtOrBelow(realPathOf(path), folder))
  );
}

/** Why a file must not be opened, if it must not. A pipe would block, and a device may never end. */
export function whyUnreadable(path: string): string | undefined {
  const stats = statSync(path);
  if (stats.isDirectory()) return 'it is a folder';
  if (!stats.isFile()) return 'it is a device or a pipe, not a file';
  const megabytes = Math.ceil(stats.size / MEGABYTE);
  return megabytes > MAX_MEGABYTES
    ? `it has ${megabytes} MB, and the limit is ${MAX_MEGABYTES} MB`
    : undefined;
}

/** What stands for the workspace on the command line. A home folder holds too much to count. */
export function projectOf(suiteDir: string): string[] {
  const repository = folderAround(suiteDir, (dir) => existsSync(join(dir, '.git')));
  const around = [repository ?? [], process.cwd()].flat();
  const home = realPathOf(homedir());
  return [suiteDir, ...around.filter((folder) => !isAtOrBelow(home, realPathOf(folder)))];
}

/** The nearest folder at or above `dir` that fits. */
export function folderAround(dir: string, fits: (dir: string) => unknown): string | undefined {
  if (fits(dir)) return dir;
  return dir === dirname(dir) ? undefined : folderAround(dirname(dir), fits);
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // What is not there yet will be wherever its folder is.
    return path === dirname(path)
      ? path
      : join(realPathOf(dirname(path)), relative(dirname(path), path));
  }
}

/**
 * Binds every load on this thread, and on each thread that it starts from now on. The editor has
 * many jobs that load a suite, and this way none of them can forget to pass the limits on.
 */
export function limitLoads(permissions: Permissions): void {
  setEnvironmentData(KEY, permissions);
}

export function permissionsOfThread(): Permissions {
  return (getEnvironmentData(KEY) as Permissions | undefined) ?? {};
}
