import type { JsonObject } from '../../base/data/json';
import { FIELDS, type MentalModel } from '../../events/mental-model';
import type { Action, Part } from '../../events/predictor';

export const ROLES = ['guide', 'follower'] as const;
export type Role = (typeof ROLES)[number];

/** Where a label can come from, most trusted first, and what to call such labels. */
export const SOURCES = {
  user: 'corrected in the panel',
  participant: "the participants' own",
  checkpoint: 'self-reported at a checkpoint (model-labelled)',
  afterwards: 'self-reported afterwards (model-labelled)',
  'stand-in': "from the offline stand-ins' own rules (model-labelled)",
  model: 'predicted by a model (model-labelled)',
  local: 'predicted by the local predictor (model-labelled)',
} as const;
export type LabelSource = keyof typeof SOURCES;

export const LABEL_KEYS = [...FIELDS, 'aligned', 'rationale'] as const;
export type LabelKey = (typeof LABEL_KEYS)[number];

/** One action of a session, with what its maker thought. */
export interface SessionStep {
  action: Action;
  labels: MentalModel;
  sources: Partial<Record<LabelKey, LabelSource>>;
  timestamp: string;
  /** It is from an episode that Rehearse played, and not from people. */
  simulated?: true;
  /** The drawing after a draw, erase, undo or reset. */
  canvas?: string;
  accuracy?: number;
  /** A call's arguments. */
  args?: JsonObject;
}

/** One of ALMANAC's sessions, or an episode in their form. */
export interface Session {
  id: string;
  visible?: boolean;
  profiles: Partial<Record<Role, string>>;
  steps: readonly SessionStep[];
}

/** ALMANAC's files know only two roles, so an agent is filed as the guide and a customer as the follower. */
export function roleOf(part: Part): Role {
  return part === 'guide' || part === 'agent' ? 'guide' : 'follower';
}

export function isStroke({ type }: Pick<Action, 'type'>): boolean {
  return type !== 'message' && type !== 'call';
}

export function countSessions(sessions: readonly Session[]) {
  const played = sessions.filter(({ steps }) => steps.some(({ simulated }) => simulated));
  return { sessions: sessions.length, simulated: played.length };
}

export function isLabelled({ labels }: SessionStep): boolean {
  return Object.keys(labels).length > 0;
}

/** How many labels of the three fields came from each source. */
export function countSources(sessions: readonly Session[]): Partial<Record<LabelSource, number>> {
  const counts: Partial<Record<LabelSource, number>> = {};
  for (const { sources } of sessions.flatMap(({ steps }) => steps))
    for (const source of FIELDS.flatMap((field) => sources[field] ?? []))
      counts[source] = (counts[source] ?? 0) + 1;
  return counts;
}

/** Numbers the later ones of a name. Case is ignored, since ids become file names. */
export function withDistinctIds(sessions: readonly Session[]): Session[] {
  const taken = new Set<string>();
  return sessions.map((session) => {
    let { id } = session;
    for (let n = 2; taken.has(id.toLowerCase()); n++) id = `${session.id}-${n}`;
    taken.add(id.toLowerCase());
    return { ...session, id };
  });
}
