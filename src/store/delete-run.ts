import { rm } from 'node:fs/promises';
import { runFile } from './paths';
import { indexOf } from './run-index';
import { demandUnlocked } from './run-lock';

/** The cache stays, since other runs may draw on it. */
export async function deleteRun(suiteDir: string, id: string): Promise<void> {
  const file = runFile(suiteDir, id);
  demandUnlocked(file);
  await rm(file);
  await rm(indexOf(file), { force: true });
}
