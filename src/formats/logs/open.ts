import type { Logs } from '../recording';
import { readRecordings } from './read';

/** `paths` are files, folders, or `-` for stdin. */
export function openLogs(paths: readonly string[]): Logs {
  return {
    *read() {
      for (const path of paths) {
        const { format, domain, agent, recordings, problems } = readRecordings(path);
        const tau2 = format === 'tau2' ? { domain } : undefined;
        for (const recording of recordings) yield { ...recording, place: path, agent, tau2 };
        yield* problems;
      }
    },
    close() {},
  };
}
