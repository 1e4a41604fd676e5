import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CACHE = fileURLToPath(new URL('../../../.live', import.meta.url));

/**
 * Returns a folder in the cache, building it afresh unless the same recipe already finished there.
 * A marker written last tells finished from interrupted. Renaming a temporary folder would not do,
 * because conda and Python environments remember the path they were made at.
 */
export async function cachedFolder(
  name: string,
  recipe: string,
  build: (folder: string) => Promise<void>,
): Promise<string> {
  const folder = join(CACHE, name);
  const marker = join(folder, '.finished');
  if ((await readFile(marker, 'utf8').catch(() => undefined)) === recipe) return folder;

  console.error(`Preparing ${folder} for the live server. Later runs reuse it.`);
  await mkdir(CACHE, { recursive: true });
  // The marker goes first, so that a removal cut short does not leave a folder that looks whole.
  await rm(marker, { force: true });
  await rm(folder, { recursive: true, force: true });
  await build(folder);
  await writeFile(marker, recipe);
  return folder;
}
