import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SetupError } from '../base/text/setup-error';

const lockOf = (runFile: string) => `${runFile.replace(/\.jsonl$/, '')}.lock`;

/** Keeps a second process from resuming or deleting a run that is being written. Gives the release. */
export function lockRun(runFile: string): () => void {
  const lock = lockOf(runFile);
  demandUnlocked(runFile);
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
  } catch (thrown) {
    // Another process got in between.
    demandUnlocked(runFile);
    throw thrown;
  }
  return () => rmSync(lock, { force: true });
}

/** Another process that is writing the run. A lock of this process's own is its editor's business. */
export function writerOf(runFile: string): number | undefined {
  const holder = Number(textOrNone(lockOf(runFile)));
  return holder > 0 && holder !== process.pid && isAlive(holder) ? holder : undefined;
}

/** Whether another process is writing any run in this folder. */
export async function hasWriter(runsDir: string): Promise<boolean> {
  const names = await readdir(runsDir).catch(() => []);
  return names.some(
    (name) => name.endsWith('.lock') && writerOf(join(runsDir, basename(name, '.lock'))),
  );
}

/** Clears a lock whose process has died. One of this process's is from a thread that was ended. */
export function demandUnlocked(runFile: string): void {
  const lock = lockOf(runFile);
  const holder = writerOf(runFile);
  if (holder) {
    throw new SetupError(
      `The run ${basename(runFile, '.jsonl')} is still being written, by process ${holder}. If that is not Rehearse, delete ${lock}.`,
    );
  }
  rmSync(lock, { force: true });
}

function isAlive(pid: number): boolean {
  try {
    // A killed process answers signals until its parent reaps it, which in a container may be never.
    return process.kill(pid, 0) && !/\) Z [^)]*$/.test(textOrNone(`/proc/${pid}/stat`));
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function textOrNone(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
