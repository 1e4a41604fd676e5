import { FIELDS, sentenceOf } from '../../events/mind/labels';
import {
  isStroke,
  ROLES,
  roleOf,
  type Session,
  type SessionStep,
  withDistinctIds,
} from '../../formats/almanac/session';
import { answerFor, predictionMessages } from '../../metrics/mind/prompt';
import { toWire } from '../../models/servers/chat-wire';
import { casesOf, observe } from './cases';

const MAX_NAME_LENGTH = 100;

/** The files of ALMANAC's own format, by their paths within a folder. */
export function almanacFiles(sessions: readonly Session[]): Map<string, string> {
  const named = sessions.map((session) => ({ ...session, id: fileNameOf(session.id) }));
  return new Map(withDistinctIds(named).flatMap(filesOf));
}

/** One line for each labelled action: what `models.mind` is asked there, and what it should answer. */
export function chatLines(sessions: readonly Session[]): string[] {
  return casesOf(sessions)
    .filter(({ step }) => Object.keys(step.labels).length > 0)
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

function entryOf({
  action,
  labels,
  sources,
  timestamp,
  canvas,
  accuracy,
  args,
  simulated,
}: SessionStep) {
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
    ...(by !== roleOf(by) && { part: by }),
    ...(type === 'call' && { tool, args }),
    heard,
    error,
  };
}
