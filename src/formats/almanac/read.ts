import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { parseTree } from 'jsonc-parser';
import { asText, child, isList, isObject, type Json, showPath } from '../../base/data/json';
import { lazily } from '../../base/data/memoize';
import { cannotRead, readJsonFile, readTextFile } from '../../base/input-file';
import { normalise } from '../../base/text/decode';
import { locatorFor } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { excerpt, listOf } from '../../base/text/wording';
import { labelsFrom } from '../../events/mental-model';
import { ACTION_TYPES, type Action, type ActionType } from '../../events/predictor';
import { strokeBetween } from '../../metrics/mind/actions';
import { type Weights, weightsSchema } from '../../suite/schema/mind';
import {
  isStroke,
  type LabelSource,
  ROLES,
  type Role,
  type Session,
  type SessionStep,
  SOURCES,
  withDistinctIds,
} from './session';

const SESSION_FILE = /^(.*?)_?(guide|follower)_(?:(timeline)\.json|profile\.(?:txt|md|json))$/i;
const CONDITION_FOLDER = /^(not[-_ ]?)?visible_data$/i;
/** Archives made on a Mac hold a shadow of each file, under the same name. */
const SKIPPED = /^(?:\.|node_modules$|__MACOSX$)/;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|[+-]\d\d:?\d\d)?$/i;
const SUPPORT_PARTS = { guide: 'agent', follower: 'customer' } as const;

/** The files of one study in one folder. */
interface SessionFiles {
  study: string;
  dir: string;
  timelines: Partial<Record<Role, string>>;
  profiles: Partial<Record<Role, string>>;
}

interface TimedStep {
  step: SessionStep;
  microseconds: number;
}

/**
 * The sessions below a folder, or the one of a file. Each of the `problems` names a file, and says
 * what was left out. Throws a `SetupError` if not one session can be read.
 */
export function readSessions(path: string) {
  const problems: string[] = [];
  const sessions = findSessions(path, problems).flatMap((files) => readSession(files, problems));
  if (sessions.length > 0) return { sessions: withDistinctIds(sessions), problems };
  throw new SetupError(
    problems.length > 0
      ? [`No session at ${path} can be read.`, ...problems].join('\n')
      : `There is no session at ${path}. A session is two files in one folder, STUDY_guide_timeline.json and STUDY_follower_timeline.json.`,
  );
}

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
    attempt(() => readTimeline(files, role, problems), 'The session is left out.', problems),
  );
  if (!guide || !follower) return [];
  // The sort is stable: at equal times each file keeps its order, and the guide goes first.
  const merged = [...guide, ...follower].sort((a, b) => a.microseconds - b.microseconds);
  if (merged.length === 0) {
    problems.push(`${files.timelines.guide}: The session has no actions, and is left out.`);
    return [];
  }
  const profiles = Object.fromEntries(
    Object.entries(files.profiles).flatMap(([role, file]) => {
      const text = attempt(() => readTextFile(file).trim(), 'The profile is left out.', problems);
      return text ? [[role, text]] : [];
    }),
  );
  const id = files.study || basename(resolve(files.dir));
  const steps = withStrokes(merged.map(({ step }) => step));
  return [{ id, visible: conditionOf(files.dir), profiles, steps }];
}

/** Whether the guide saw the canvas, by the nearest folder that says. */
function conditionOf(dir: string): boolean | undefined {
  const folder = resolve(dir)
    .split(sep)
    .findLast((name) => CONDITION_FOLDER.test(name));
  return folder === undefined ? undefined : !/^not/i.test(folder);
}

function attempt<Value>(
  read: () => Value,
  consequence: string,
  problems: string[],
): Value | undefined {
  try {
    return read();
  } catch (thrown) {
    if (!(thrown instanceof SetupError)) throw thrown;
    problems.push(`${thrown.message} ${consequence}`);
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

/** One person's file. Throws a `SetupError` if it cannot be read at all, and adds to `problems` for a bad entry. */
function readTimeline({ timelines }: SessionFiles, role: Role, problems: string[]): TimedStep[] {
  const { [role]: file, guide, follower } = timelines;
  if (!file) throw new SetupError(`${guide ?? follower}: The ${role}'s timeline is not beside it.`);
  const text = readTextFile(file, 'data');
  if (!text.trim()) throw new SetupError(`${file}:1:1: The file is empty.`);
  const entries = readJsonFile(file, text);
  if (!isList(entries)) throw new SetupError(`${file}:1:1: A timeline is a JSON array of actions.`);
  const placeOf = placesIn(file, text);
  const times = entries.map((entry) => microsecondsOf(textAt(entry, 'timestamp')));
  let microseconds = times.find((time) => time !== undefined) ?? 0;
  if (entries.length > 0 && times.every((time) => time === undefined))
    throw new SetupError(
      `${placeOf(0)}: No action has a timestamp such as 2026-01-01T10:00:00.000000Z, so their order is not known.`,
    );
  return entries.flatMap((entry, at) => {
    const tell = (problem: string) => problems.push(`${placeOf(at)}: ${problem}`);
    const type = ACTION_TYPES.find((one) => one === textAt(entry, 'action_type').toLowerCase());
    if (!type) {
      tell(`${faultIn(entry, 'action_type', listOf(ACTION_TYPES, 'or'))} The action is left out.`);
      return [];
    }
    if (times[at] === undefined)
      tell(
        `${faultIn(entry, 'timestamp', 'in ISO 8601')} The action is kept beside its neighbour.`,
      );
    microseconds = times[at] ?? microseconds;
    return [{ step: stepOf(entry, role, type), microseconds }];
  });
}

/** Microseconds since 1970, which `Date` would round to milliseconds. A time with no zone is UTC. */
function microsecondsOf(timestamp: string): number | undefined {
  const [, day, time, fraction = '', zone = 'Z'] = ISO_TIME.exec(timestamp) ?? [];
  const ms = Date.parse(`${day}T${time}${zone.toUpperCase()}`);
  return Number.isNaN(ms) ? undefined : ms * 1000 + Number(fraction.padEnd(6, '0').slice(0, 6));
}

/** The file is parsed for places only once one is wanted. */
function placesIn(file: string, text: string): (entry: number) => string {
  const entries = lazily(() => parseTree(text)?.children);
  const locate = locatorFor(file, text);
  return (entry) => {
    const offset = entries()?.[entry]?.offset ?? 0;
    const { line, column } = locate(offset, offset);
    return `${file}:${line}:${column}`;
  };
}

function faultIn(entry: Json, key: string, wanted: string): string {
  const found = excerpt(textAt(entry, key), 40);
  return found ? `The ${key} "${found}" is not ${wanted}.` : `There is no ${key}.`;
}

function textAt(value: Json | undefined, key: string): string {
  return normalise(asText(child(value, key) ?? '')).trim();
}

function stepOf(entry: Json, role: Role, type: ActionType): SessionStep {
  const labels = labelsFrom((key) => textAt(child(entry, 'mental_model'), key));
  const sourceOf = (key: string): LabelSource => {
    const source = textAt(child(entry, 'label_sources'), key);
    return Object.hasOwn(SOURCES, source) ? (source as LabelSource) : 'participant';
  };
  const canvas = isStroke({ type }) && textAt(entry, 'map_canvas');
  const accuracy = Number.parseFloat(textAt(entry, 'drawing_accuracy'));
  const args = child(entry, 'args');
  return {
    action: actionOf(entry, role, type),
    labels,
    sources: Object.fromEntries(Object.keys(labels).map((key) => [key, sourceOf(key)])),
    timestamp: textAt(entry, 'timestamp'),
    ...(canvas && { canvas }),
    ...(Number.isFinite(accuracy) && { accuracy }),
    ...(isObject(args) && { args }),
    ...(child(entry, 'simulated') === true && { simulated: true }),
  };
}

function actionOf(entry: Json, role: Role, type: ActionType): Action {
  const extras = ['heard', 'tool', 'error'].filter((key) => typeof child(entry, key) === 'string');
  return {
    by: textAt(entry, 'part') === SUPPORT_PARTS[role] ? SUPPORT_PARTS[role] : role,
    type,
    content: textAt(entry, 'action_content'),
    ...Object.fromEntries(extras.map((key) => [key, textAt(entry, key)])),
  };
}

export function readWeights(file: string): Weights {
  const { data, error } = weightsSchema.safeParse(readJsonFile(file));
  if (data) return data.weights;
  const [issue] = error.issues;
  const place = showPath(issue?.path.map(String) ?? []) || 'the top';
  throw new SetupError(
    `${file} is not a file from "rehearse almanac train". At ${place}: ${issue?.message}.`,
  );
}
