import { join } from 'node:path';

export function storeOf(suiteDir: string): string {
  return join(suiteDir, '.rehearse');
}

export function runsOf(suiteDir: string): string {
  return join(storeOf(suiteDir), 'runs');
}

export function audioOf(suiteDir: string): string {
  return join(storeOf(suiteDir), 'audio');
}

export function cacheDir(suiteDir: string): string {
  return join(storeOf(suiteDir), 'cache');
}

/** The readers' own cache, which every run draws on, and so is kept apart from a sweep's large one. */
export function answersOf(suiteDir: string): string {
  return join(cacheDir(suiteDir), 'readers');
}

export function runFile(suiteDir: string, id: string): string {
  return join(runsOf(suiteDir), `${id}.jsonl`);
}
