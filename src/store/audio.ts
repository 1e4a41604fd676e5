import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { audioOf } from './paths';

/** A recording from the suite's cache, in base 64. The name comes from a run's file, so it may be anything. */
export async function readAudio(suiteDir: string, name: string): Promise<string | undefined> {
  if (!/^[\da-f]+\.wav$/.test(name)) return undefined;
  return readFile(join(audioOf(suiteDir), name), 'base64').catch(() => undefined);
}
