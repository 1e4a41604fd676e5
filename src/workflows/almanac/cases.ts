import type { Observation } from '../../events/predictor';
import { isLabelled, roleOf, type Session, type SessionStep } from '../../formats/almanac/session';
import { observationAt } from '../../metrics/mind/actions';
import type { Target } from '../../metrics/mind/local/targets';

/** One action to predict. */
export interface Case {
  session: Session;
  /** Its place among the session's steps. */
  at: number;
  step: SessionStep;
}

/** What a predictor may be given beside the history, and what that adds to its name in a report. */
export const GIVENS = {
  none: '',
  labels: '+labels',
  profile: '+profile',
  both: '+labels+profile',
} as const;
export type Given = keyof typeof GIVENS;

export function casesOf(sessions: readonly Session[]): Case[] {
  return sessions.flatMap((session) => session.steps.map((step, at) => ({ session, at, step })));
}

/** At most `limit` cases at even distances, since the first few would all be one session's opening. */
export function spread(cases: readonly Case[], limit = cases.length): Case[] {
  const size = Math.min(limit, cases.length);
  return Array.from(
    { length: size },
    (_, n) => cases[Math.floor(((n + 0.5) * cases.length) / size)] as Case,
  );
}

export function truthOf({ action, labels }: SessionStep, target: Target): string | undefined {
  return target === 'next_action' ? action.type : labels[target];
}

/** The same person's steps before this one, oldest first. */
export function ownEarlier({ session, at, step }: Case): SessionStep[] {
  return session.steps.slice(0, at).filter(({ action }) => action.by === step.action.by);
}

/** What could be known before the action. */
export function observe(one: Case, given: Given): Observation {
  const { visible, steps, profiles } = one.session;
  const { by } = one.step.action;
  const actions = steps.slice(0, one.at + 1).map(({ action }) => action);
  const labelled = () => ownEarlier(one).flatMap((step) => (isLabelled(step) ? step.labels : []));
  return {
    ...observationAt(actions, one.at, visible),
    ...((given === 'labels' || given === 'both') && { earlierLabels: labelled() }),
    ...((given === 'profile' || given === 'both') && { profile: profiles[roleOf(by)] }),
  };
}
