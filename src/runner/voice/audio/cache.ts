import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureStore } from '../../../store/ensure-store';
import { audioOf } from '../../../store/paths';
import { replaceFile } from '../../../store/replace-file';

/** Gives the path of the file `name`, which `make` is asked for only if it is not there yet. */
export type Cache = (name: string, make: () => Promise<Uint8Array | string>) => Promise<string>;

export function audioCache(suiteDir: string): Cache {
  const lastInLine = new Map<string, Promise<unknown>>();

  const ensure: Cache = async (name, make) => {
    const path = join(audioOf(suiteDir), name);
    if (existsSync(path)) return path;
    const content = await make();
    ensureStore(suiteDir);
    await mkdir(audioOf(suiteDir), { recursive: true });
    // The editor and the command line may run at once, and neither may read half a file.
    replaceFile(path, content);
    return path;
  };

  // Episodes that start together all want the same greeting. The first makes it, and the rest wait.
  return (name, make) => {
    const turn = () => ensure(name, make);
    const result = lastInLine.get(name)?.then(turn, turn) ?? turn();
    lastInLine.set(name, result);
    return result;
  };
}
