import { basename, resolve } from 'node:path';
import { groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import type { Belief, EpisodeEvent, Started } from '../../events/events';
import type { Correction, MentalModel } from '../../events/mental-model';
import { readSessions } from '../../formats/almanac/read';
import {
  isStroke,
  type LabelKey,
  roleOf,
  type Session,
  type SessionStep,
} from '../../formats/almanac/session';
import { NO_CONDITION, unknownGoal } from '../../formats/recording';
import { newHeader } from '../../runner/header';
import { storeCorrection } from '../../store/notes';
import { RunWriter } from '../../store/run-writer';
import type { Side } from '../../world/domain';

const CLOSING: readonly EpisodeEvent[] = [
  { type: 'ended', reason: 'recorded', detail: 'The session ends here.' },
  { type: 'checked', checks: [unknownGoal("A session's files do not hold its goal.")] },
];

/** Stores the sessions at a folder or file as the episodes of one run in `dir`. Throws a `SetupError` if not one can be read. */
export function importSessions(path: string, dir: string) {
  const { sessions, problems } = readSessions(path);
  const header = newHeader({
    offline: false,
    models: {},
    tools: [],
    episodes: sessions.length,
    recorded: { file: basename(resolve(path)), format: 'almanac' },
  });
  const prompt = fingerprint('');
  const writer = RunWriter.create(dir, header, [
    { type: 'prompt', id: prompt, text: '', origins: [] },
  ]);
  try {
    for (const session of sessions) {
      const episode = session.id;
      const { events, corrections } = episodeOf(session, prompt);
      writer.write(events.map((event) => ({ ...event, episode })));
      for (const correction of corrections)
        storeCorrection(dir, { run: header.id, episode, ...correction });
    }
  } finally {
    writer.close();
  }
  return { run: header.id, episodes: sessions.map(({ id }) => id), problems };
}

/** A session as an episode, in which the agent's side is the guide. */
function episodeOf(session: Session, prompt: string) {
  const events: EpisodeEvent[] = [startOf(session, prompt)];
  const beliefs: Belief[] = [];
  // Labels that were set in the panel before the session was exported.
  const corrections: Pick<Correction, 'action' | 'labels'>[] = [];
  let canvas = '';
  for (const step of session.steps) {
    events.push(...eventsFor(step, `call-${events.length}`, canvas));
    canvas = step.canvas ?? canvas;
    const action = events.length - 1;
    const sourceOf = ([key]: [string, unknown]) => step.sources[key as LabelKey] ?? 'participant';
    for (const [source, entries] of groupBy(Object.entries(step.labels), sourceOf)) {
      const labels: MentalModel = Object.fromEntries(entries);
      if (source === 'user') corrections.push({ action, labels });
      // The local predictor's labels are made anew whenever an episode is viewed.
      else if (source !== 'local') beliefs.push({ type: 'belief', action, source, ...labels });
    }
  }
  return { events: [...events, ...beliefs, ...CLOSING], corrections };
}

function startOf({ visible, steps }: Session, prompt: string): Started {
  const isMapTask = steps.some(({ action }) => action.by === roleOf(action.by));
  return {
    type: 'started',
    task: null,
    ...NO_CONDITION,
    trial: 0,
    prompt,
    safety: { identity: false, writes: [], falseClaim: 'off' },
    ...(isMapTask && { board: { guide: 'agent', visible } }),
  };
}

function eventsFor(step: SessionStep, id: string, was: string): EpisodeEvent[] {
  const { action, canvas, args = {} } = step;
  const { type, content, heard = content, tool = type, error } = action;
  const by: Side = roleOf(action.by) === 'guide' ? 'agent' : 'user';
  if (type === 'message') return [{ type, by, said: content, heard, calls: [] }];
  return [
    { type: 'message', by, said: '', heard: '', calls: [{ id, tool, args }] },
    {
      type: 'result',
      id,
      by,
      tool,
      args,
      effect: isStroke(action) ? 'write' : 'read',
      ok: error === undefined,
      output: error ?? 'Done.',
      changes: canvas === undefined ? [] : [{ path: ['canvas'], was, value: canvas }],
    },
  ];
}
