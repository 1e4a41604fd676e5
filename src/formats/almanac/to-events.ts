import { groupBy } from '../../base/data/group';
import type { Belief, EpisodeEvent, Started } from '../../events/events';
import type { Correction } from '../../events/mind/correction';
import type { MentalModel } from '../../events/mind/labels';
import type { Side } from '../../world/domain';
import {
  isStroke,
  type LabelKey,
  type LabelSource,
  roleOf,
  type Session,
  type SessionStep,
} from './session';

const CLOSING: readonly EpisodeEvent[] = [
  { type: 'ended', reason: 'recorded', detail: 'The session ends here.' },
  {
    type: 'checked',
    checks: [
      {
        place: 'expect',
        title: 'The goal is achieved',
        holds: null,
        detail: "A session's files do not hold its goal.",
      },
    ],
  },
];

export interface SessionEpisode {
  events: EpisodeEvent[];
  /** Labels that were set in the panel before the session was exported. */
  corrections: Pick<Correction, 'action' | 'labels'>[];
}

/** A session as an episode, in which the agent's side is the guide. */
export function episodeOf(session: Session, prompt: string): SessionEpisode {
  const events: EpisodeEvent[] = [startOf(session, prompt)];
  const beliefs: Belief[] = [];
  const corrections: SessionEpisode['corrections'] = [];
  let canvas = '';
  for (const step of session.steps) {
    events.push(...eventsFor(step, `call-${events.length}`, canvas));
    canvas = step.canvas ?? canvas;
    const action = events.length - 1;
    for (const [source, labels] of labelsBySource(step)) {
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
    persona: 'none',
    modality: 'text',
    injection: 'none',
    trial: 0,
    prompt,
    safety: { identity: false, writes: [], falseClaim: 'off' },
    ...(isMapTask && { board: { guide: 'agent', visible } }),
  };
}

function eventsFor(
  { action, canvas, args = {} }: SessionStep,
  id: string,
  was: string,
): EpisodeEvent[] {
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

function labelsBySource({ labels, sources }: SessionStep): [LabelSource, MentalModel][] {
  const groups = groupBy(
    Object.entries(labels),
    ([key]) => sources[key as LabelKey] ?? 'participant',
  );
  return [...groups].map(([source, own]) => [source, Object.fromEntries(own)]);
}
