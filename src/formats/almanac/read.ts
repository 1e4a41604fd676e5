import { basename, resolve } from 'node:path';
import { readTextFile } from '../../base/input-file';
import { SetupError } from '../../base/text/setup-error';
import { strokeBetween } from '../../metrics/mind/actions';
import { conditionOf, findSessions, type SessionFiles } from './find';
import {
  isStroke,
  ROLES,
  type Role,
  type Session,
  type SessionStep,
  withDistinctIds,
} from './session';
import { readTimeline, type TimedStep } from './timeline';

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
