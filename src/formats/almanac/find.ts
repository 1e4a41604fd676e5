import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { cannotRead } from '../../base/text/file-errors';
import { SetupError } from '../../base/text/setup-error';
import type { Role } from './session';

const SESSION_FILE = /^(.*?)_?(guide|follower)_(?:(timeline)\.json|profile\.(?:txt|md|json))$/i;
const CONDITION_FOLDER = /^(not[-_ ]?)?visible_data$/i;
/** Archives made on a Mac hold a shadow of each file, under the same name. */
const SKIPPED = /^(?:\.|node_modules$|__MACOSX$)/;

/** The files of one study in one folder. */
export interface SessionFiles {
  study: string;
  dir: string;
  timelines: Partial<Record<Role, string>>;
  profiles: Partial<Record<Role, string>>;
}

/** The sessions below a folder, or the one that a file belongs to. */
export function findSessions(path: string, problems: string[]): SessionFiles[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new SetupError(`There is no file or folder ${path}.`);
  if (found.isDirectory()) return below(path, new Set(), problems);
  return sessionsAmong(dirname(path), readdirSync(dirname(path))).filter(({ timelines }) =>
    Object.values(timelines).some((file) => basename(file) === basename(path)),
  );
}

/** Whether the guide saw the canvas, by the nearest folder that says. */
export function conditionOf(dir: string): boolean | undefined {
  const folder = resolve(dir)
    .split(sep)
    .findLast((name) => CONDITION_FOLDER.test(name));
  return folder === undefined ? undefined : !/^not/i.test(folder);
}

/** Links are followed, since Hugging Face's cache is made of them. */
function below(dir: string, seen: Set<string>, problems: string[]): SessionFiles[] {
  try {
    const real = realpathSync(dir);
    if (seen.has(real)) return [];
    seen.add(real);
    const names = readdirSync(dir)
      .filter((name) => !SKIPPED.test(name))
      .sort();
    const folders = names.map((name) => join(dir, name)).filter(isFolder);
    return [...sessionsAmong(dir, names), ...folders.flatMap((one) => below(one, seen, problems))];
  } catch (thrown) {
    problems.push(cannotRead(dir, thrown));
    return [];
  }
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

function sessionsAmong(dir: string, names: readonly string[]): SessionFiles[] {
  const studies = new Map<string, SessionFiles>();
  for (const name of names) {
    const [, study = '', role, timeline] = SESSION_FILE.exec(name) ?? [];
    if (!role) continue;
    const files = studies.get(study) ?? { study, dir, timelines: {}, profiles: {} };
    files[timeline ? 'timelines' : 'profiles'][role.toLowerCase() as Role] = join(dir, name);
    studies.set(study, files);
  }
  return [...studies.values()].filter(({ timelines }) => timelines.guide || timelines.follower);
}
