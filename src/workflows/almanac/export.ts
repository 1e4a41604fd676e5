import { join } from 'node:path';
import { SetupError } from '../../base/text/setup-error';
import { FIELDS, sentenceOf } from '../../events/mental-model';
import { sessionsOfRun } from '../../formats/almanac/from-run';
import { readSessions } from '../../formats/almanac/read';
import {
  countSources,
  isLabelled,
  isStroke,
  ROLES,
  roleOf,
  type Session,
  type SessionStep,
  withDistinctIds,
} from '../../formats/almanac/session';
import { answerFor, predictionMessages } from '../../metrics/mind/prompt';
import { toWire } from '../../models/servers/chat-wire';
import { findRun } from '../../store/runs';
import { configIn } from '../../suite/find';
import { isFolder, storeFolder } from '../locate';
import { casesOf, observe } from './cases';
import { writeFiles } from './write';

const MAX_NAME_LENGTH = 100;

export const EXPORT_FORMATS = ['almanac', 'chat'];

/** Whether a name stands for ALMANAC's own files, and not for a run or a suite. */
export function isSessionFiles(name: string): boolean {
  return name !== 'last' && isFolder(name) ? !configIn(name) : /_timeline\.json$/i.test(name);
}

/** The sessions of ALMANAC's files, of a stored run, or of a suite's last run. */
export async function sessionsAt(
  name: string,
  { suite, predictions = false }: { suite?: string; predictions?: boolean },
) {
  if (isSessionFiles(name)) return readSessions(name);
  const isSuite = name !== 'last' && isFolder(name);
  const dir = storeFolder(isSuite ? name : suite);
  const file = await findRun(dir, isSuite ? 'last' : name);
  const sessions = await sessionsOfRun(dir, file, predictions);
  if (sessions.length === 0) throw new SetupError(`No episode of ${file} has an action.`);
  return { sessions, problems: [] };
}

/** `out` is a folder for `almanac`, and a file for `chat`. */
export function exportSessions(sessions: Session[], format: string, out: string, force = false) {
  const files =
    format === 'chat'
      ? new Map([[out, `${chatLines(sessions).join('\n')}\n`]])
      : new Map([...almanacFiles(sessions)].map(([name, text]) => [join(out, name), text]));
  writeFiles(files, force);
  const steps = sessions.flatMap((session) => session.steps);
  return {
    format,
    out,
    files: files.size,
    sessions: sessions.length,
    actions: steps.length,
    labelled: steps.filter(isLabelled).length,
    labelSources: countSources(sessions),
  };
}

/** The files of ALMANAC's own format, by their paths within a folder. */
export function almanacFiles(sessions: readonly Session[]): Map<string, string> {
  const named = sessions.map((session) => ({ ...session, id: fileNameOf(session.id) }));
  return new Map(withDistinctIds(named).flatMap(filesOf));
}

/** One line for each labelled action: what `models.mind` is asked there, and what it should answer. */
export function chatLines(sessions: readonly Session[]): string[] {
  return casesOf(sessions)
    .filter(({ step }) => isLabelled(step))
    .map((one) => {
      const { labels, action } = one.step;
      const text = answerFor(labels, { type: action.type, content: action.content });
      const asked = predictionMessages(observe(one, 'none'));
      return JSON.stringify(
        toWire({ messages: [...asked, { role: 'assistant', text, calls: [] }], tools: [] }),
      );
    });
}

function fileNameOf(id: string): string {
  const name = id.replace(/[^\p{L}\p{N}_]+/gu, '-').slice(0, MAX_NAME_LENGTH);
  // Windows keeps these names for devices.
  return /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(name) ? `${name}_` : name;
}

function filesOf({ id, visible, profiles, steps }: Session): [string, string][] {
  const condition = visible === undefined ? '' : `${visible ? '' : 'not'}visible_data/`;
  return ROLES.flatMap((role) => {
    const stem = `${condition}${id}/${id}_${role}`;
    const entries = steps.filter(({ action }) => roleOf(action.by) === role).map(entryOf);
    const files: [string, string][] = [
      [`${stem}_timeline.json`, `${JSON.stringify(entries, null, 2)}\n`],
    ];
    if (profiles[role]) files.push([`${stem}_profile.txt`, `${profiles[role]}\n`]);
    return files;
  });
}

function entryOf(step: SessionStep) {
  const { action, labels, sources, timestamp, canvas, accuracy, args, simulated } = step;
  const { by, type, content, heard, tool, error } = action;
  const sentences = FIELDS.map((field) => [
    field,
    labels[field] ? sentenceOf(field, labels[field]) : '',
  ]);
  return {
    role: roleOf(by),
    timestamp,
    action_type: type,
    action_content: isStroke(action) ? '' : content,
    map_canvas: canvas ?? '',
    drawing_accuracy: accuracy ?? '',
    mental_model: {
      rationale: labels.rationale ?? '',
      ...Object.fromEntries(sentences),
      aligned: labels.aligned,
    },
    label_sources: sources,
    simulated,
    part: by === roleOf(by) ? undefined : by,
    ...(type === 'call' && { tool, args }),
    heard,
    error,
  };
}
