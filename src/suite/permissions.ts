import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

/** How far the user lets suites reach. What is absent has no limit. */
export interface Permissions {
  /** The folders whose files may be read. */
  folders?: readonly string[];
  /** The ids of the MCP servers that may be started or contacted. */
  servers?: readonly string[];
}

const KEY = 'rehearse.permissions';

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
