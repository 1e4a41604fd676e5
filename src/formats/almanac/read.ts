import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { cannotRead } from '../../base/text/file-errors';
import { SetupError } from '../../base/text/setup-error';
import { strokeBetween } from '../../metrics/mind/actions';
import type { Role } from './session';
import { isStroke, ROLES, type Session, type SessionStep, withDistinctIds } from './session';
import { readTimeline, type TimedStep } from './timeline';

const SESSION_FILE = /^(.*?)_?(guide|follower)_(?:(timeline)\.json|profile\.(?:txt|md|json))$/i;
const CONDITION_FOLDER = /^(not[-_ ]?)?visible_data$/i;
/** Archives made on a Mac hold a shadow of each file, under the same name. */
const SKIPPED = /^(?:\.|node_modules$|__MACOSX$)/;

/** The files of one study in one folder. */
interface SessionFiles {
  study: string;
  dir: string;
  timelines: Partial<Record<Role, string>>;
  profiles: Partial<Record<Role, string>>;
}

export interface SessionsRead {
  sessions: Session[];
  /** Each names a file, and says what was left out. */
  problems: string[];
}

/** The sessions below a folder, or the one of a file. Throws a `SetupError` if not one can be read. */
export function readSessions(path: string): SessionsRead {
  const problems: string[] = [];
  const sessions = findSessions(path, problems).flatMap((files) => readSession(files, problems));
  if (sessions.length > 0) return { sessions: withDistinctIds(sessions), problems };
  throw new SetupError(
    problems.length > 0
      ? [`No session at ${path} can be read.`, ...problems].join('\n')
      : `There is no session at ${path}. A session is two files in one folder, STUDY_guide_timeline.json and STUDY_follower_timeline.json.`,
  );
}

/** The sessions below a folder, or the one that a file belongs to. */
function findSessions(path: string, problems: string[]): SessionFiles[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new SetupError(`There is no file or folder ${path}.`);
  if (found.isDirectory()) return sessionsBelow(path, new Set(), problems);
  return sessionsAmong(dirname(path), readdirSync(dirname(path))).filter(({ timelines }) =>
    Object.values(timelines).some((file) => basename(file) === basename(path)),
  );
}

/** Links are followed, since Hugging Face's cache is made of them. */
function sessionsBelow(dir: string, seen: Set<string>, problems: string[]): SessionFiles[] {
  try {
    const real = realpathSync(dir);
    if (seen.has(real)) return [];
    seen.add(real);
    const names = readdirSync(dir)
      .filter((name) => !SKIPPED.test(name))
      .sort();
    const inner = names
      .map((name) => join(dir, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory())
      .flatMap((folder) => sessionsBelow(folder, seen, problems));
    return [...sessionsAmong(dir, names), ...inner];
  } catch (thrown) {
    problems.push(cannotRead(dir, thrown));
    return [];
  }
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

/** Half a conversation would give figures that mean nothing, so a session needs both of its files. */
function readSession(files: SessionFiles, problems: string[]): Session[] {
  const [guide, follower] = ROLES.map((role) =>
    attempt(() => timelineOf(files, role, problems), 'The session is left out.', problems),
  );
  if (!guide || !follower) return [];
  // The sort is stable: at equal times each file keeps its order, and the guide goes first.
  const merged = [...guide, ...follower].sort((a, b) => a.microseconds - b.microseconds);
  if (merged.length === 0) {
    problems.push(`${files.timelines.guide}: The session has no actions, and is left out.`);
    return [];
  }
  const profiles = Object.entries(files.profiles).map(([role, file]) => [
    role,
    attempt(() => readTextFile(file).trim(), 'The profile is left out.', problems),
  ]);
  return [
    {
      id: files.study || basename(resolve(files.dir)),
      visible: conditionOf(files.dir),
      profiles: Object.fromEntries(profiles.filter(([, text]) => text)),
      steps: withStrokes(merged.map(({ step }) => step)),
    },
  ];
}

/** Whether the guide saw the canvas, by the nearest folder that says. */
function conditionOf(dir: string): boolean | undefined {
  const folder = resolve(dir)
    .split(sep)
    .findLast((name) => CONDITION_FOLDER.test(name));
  return folder === undefined ? undefined : !/^not/i.test(folder);
}

function timelineOf({ timelines }: SessionFiles, role: Role, problems: string[]): TimedStep[] {
  const file = timelines[role];
  if (file) return readTimeline(file, role, problems);
  throw new SetupError(
    `${timelines.guide ?? timelines.follower}: The ${role}'s timeline is not beside it.`,
  );
}

function attempt<Value>(read: () => Value, loss: string, problems: string[]): Value | undefined {
  try {
    return read();
  } catch (thrown) {
    if (!(thrown instanceof SetupError)) throw thrown;
    problems.push(`${thrown.message} ${loss}`);
    return undefined;
  }
}

/** The files hold whole canvases, and a stroke is the difference between two. */
function withStrokes(steps: readonly SessionStep[]): SessionStep[] {
  const undoable: string[] = [];
  let before = '';
  return steps.map((step) => {
    const { action } = step;
    if (!isStroke(action) || action.error !== undefined) return step;
    // A missing canvas can be worked out for an undo or a reset, but not for a draw or an erase.
    const restored = action.type === 'undo' ? undoable.pop() : undefined;
    const wiped = action.type === 'reset' ? before.replaceAll('x', '.') : undefined;
    const canvas = step.canvas ?? restored ?? wiped;
    if (action.type !== 'undo') undoable.push(before);
    const content = strokeBetween(before, canvas ?? before);
    before = canvas ?? before;
    return { ...step, canvas, action: { ...action, content } };
  });
}
