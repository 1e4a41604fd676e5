import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

export function storeDir(suiteDir: string): string {
  return join(suiteDir, '.rehearse');
}

export function runsDir(suiteDir: string): string {
  return join(storeDir(suiteDir), 'runs');
}

export function audioDir(suiteDir: string): string {
  return join(storeDir(suiteDir), 'audio');
}

export function cacheDir(suiteDir: string): string {
  return join(storeDir(suiteDir), 'cache');
}

/** The readers' own cache, which every run draws on, and so is kept apart from a sweep's large one. */
export function readerCacheDir(suiteDir: string): string {
  return join(cacheDir(suiteDir), 'readers');
}

export function baselineFile(suiteDir: string): string {
  return join(storeDir(suiteDir), 'baseline.txt');
}

export function runFile(suiteDir: string, id: string): string {
  return join(runsDir(suiteDir), `${id}.jsonl`);
}

export function isId(name: string): boolean {
  return /^\d{8}-\d{9}-[\da-f]{4}$/.test(name);
}

/** Ids sort by time. Their tail keeps two processes apart, so it cannot come from the seed. */
export function newId(now = new Date()): string {
  const time = now
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
  return `${time}-${randomBytes(2).toString('hex')}`;
}

/** Makes the suite's `.rehearse/`, which ignores itself in git. */
export function ensureStore(suiteDir: string): void {
  mkdirSync(storeDir(suiteDir), { recursive: true });
  const ignore = join(storeDir(suiteDir), '.gitignore');
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
}

/** A recording from the suite's cache, in base 64. The name comes from a run's file, so it may be anything. */
export async function readAudio(suiteDir: string, name: string): Promise<string | undefined> {
  if (!/^[\da-f]+\.wav$/.test(name)) return undefined;
  return readFile(join(audioDir(suiteDir), name), 'base64').catch(() => undefined);
}
