import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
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

/** Clears a lock whose process has died. One of this process's is from a thread that was ended. */
export function demandUnlocked(runFile: string): void {
  const lock = lockOf(runFile);
  const holder = holderOf(lock);
  if (holder && holder !== process.pid && isAlive(holder)) {
    throw new SetupError(
      `The run ${basename(runFile, '.jsonl')} is still being written, by process ${holder}. If that is not Rehearse, delete ${lock}.`,
    );
  }
  rmSync(lock, { force: true });
}

function holderOf(lock: string): number | undefined {
  try {
    return Math.max(0, Number(readFileSync(lock, 'utf8')));
  } catch {
    return undefined;
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** A killed process answers signals until its parent reaps it, which in a container may be never. */
function isZombie(pid: number): boolean {
  try {
    return /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
