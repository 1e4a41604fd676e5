import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { SetupError, writing } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';

/** Unless `force` is set, it writes nothing if any of the files is there already. */
export function writeFiles(files: ReadonlyMap<string, string>, force = false): void {
  const [taken, ...more] = force ? [] : [...files.keys()].filter((file) => existsSync(file));
  if (taken)
    throw new SetupError(
      `${taken} ${more.length > 0 ? `and ${count(more.length, 'other file')} are` : 'is'} there already, so nothing was written.`,
      { remedy: 'overwrite' },
    );
  for (const [file, text] of files) {
    writing(file, () => {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    });
  }
}
