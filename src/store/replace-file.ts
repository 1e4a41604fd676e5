import { randomUUID } from 'node:crypto';
import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

/**
 * Leaves the file either as it was or whole. write-file-atomic would not do: it takes a write that
 * a full disk cut short for a whole one.
 */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // A device such as /dev/null must not be replaced by a file.
  if (old && !old.isFile()) return void writeFileSync(path, content);
  const target = old ? realpathSync(path) : path;
  const beside = `${target}.${randomUUID()}.part`;
  try {
    writeFileSync(beside, content, { mode: old?.mode, flush: true });
    renameSync(beside, target);
  } finally {
    rmSync(beside, { force: true });
  }
}
