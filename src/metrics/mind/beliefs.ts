import { groupBy } from '../../base/data/collections';
import type { Json } from '../../base/data/json';
import type { Belief, EpisodeEvent } from '../../events/events';
import { eventsOf } from '../../events/run';
import { labelsOfRule } from '../../events/stand-in';
import type { Weights } from '../../suite/schema/mind';
import { actionsOf, boardOf, observationAt } from './actions';
import { predictLocally } from './local/predict';
import { hasLabels } from './modelled';

/** What one source says of one action. */
export type Account = Omit<Belief, 'type' | 'source'> & { source: Belief['source'] | 'local' };

/** All that is thought of each action, by the index of its event. The local predictor speaks only with weights that were trained. */
export function accountsOf(
  events: readonly EpisodeEvent[],
  weights?: Weights,
): Map<number, Account[]> {
  const actions = actionsOf(events);
  const later = eventsOf(events, 'predicted').at(-1)?.beliefs;
  const stored = eventsOf(events, 'belief').filter(({ source }) => !later || source !== 'model');
  const ofRules = actions.flatMap(({ event: action }): Account | [] => {
    const move = events.slice(0, action + 1).findLast((one) => one.type === 'message');
    return move?.rule ? { ...labelsOfRule(move.rule), action, source: 'stand-in' } : [];
  });
  const local = (weights ? actions : []).map(
    ({ event: action }, at): Account => ({
      ...predictLocally(observationAt(actions, at, boardOf(events)?.visible), weights ?? {}),
      action,
      source: 'local',
    }),
  );
  return groupBy([...(later ?? []), ...stored, ...ofRules, ...local], ({ action }) => action);
}

/** The labels that a model has predicted, with the run or later, by their action. */
export function predictedIn(events: readonly EpisodeEvent[]): Map<number, Belief> {
  const all = eventsOf(events, 'predicted').at(-1)?.beliefs ?? eventsOf(events, 'belief');
  const labelled = all.filter((one) => one.source === 'model' && hasLabels(one as Json));
  return new Map(labelled.map((belief) => [belief.action, belief]));
}

export function isPredicted(events: readonly EpisodeEvent[]): boolean {
  const known = predictedIn(events);
  return actionsOf(events).every(({ event }) => known.has(event));
}
