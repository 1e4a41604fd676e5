import { existsSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { kindOfFile } from '../suite/file-kinds';
import { ownedFiles, suiteAround } from '../suite/find';
import { SetupError } from '../text/setup-error';

/** The suite that a path belongs to, and the part of its tasks that the path picks out, if any. */
export function locateSuite(path: string | undefined): { dir: string; within?: string } {
  const target = resolve(path ?? '.');
  if (!existsSync(target)) throw new SetupError(`There is no file or folder ${path}.`);
  const dir = suiteAround(target);
  if (!dir)
    throw new SetupError(
      `There is no rehearse.yaml in or above ${target}. "rehearse init" writes one.`,
    );
  const typed = relative(dir, target).replaceAll(sep, '/');
  const tasks = ownedFiles(dir).filter((file) => kindOfFile(file) === 'task');
  const below = (spell: (name: string) => string) =>
    tasks.find((file) => spell(`${file}/`).startsWith(spell(`${typed}/`)));
  // Windows and macOS find a path in any letter case, and tasks go by the spelling on disk.
  const picked = below(String) ?? below((name) => name.toLowerCase());
  return path && picked ? { dir, within: picked.slice(0, typed.length) } : { dir };
}
