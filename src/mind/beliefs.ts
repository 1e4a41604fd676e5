import { groupBy } from '../data/group';
import type { Belief, EpisodeEvent } from '../events/events';
import { eventsOf } from '../events/run';
import type { Weights } from '../suite/schema/mind';
import { actionsOf, boardOf, type EpisodeAction, observationAt } from './actions';
import { alignmentsOf, type Reading } from './alignment';
import { predictLocally } from './local/predict';
import type { Prediction } from './predictor';

/** All that is thought of one action, with its sources kept apart. */
export interface Beliefs {
  action: EpisodeAction;
  local: Prediction;
  /** What `models.mind` predicted, and what the side itself reported. */
  stored: readonly Belief[];
}

export function beliefsOf(events: readonly EpisodeEvent[], weights?: Weights): Beliefs[] {
  const actions = actionsOf(events);
  const readings = alignmentsOf(actions);
  const stored = groupBy(eventsOf(events, 'belief'), ({ action }) => action);
  return actions.map((action, at) => {
    const { aligned, confidence, sign } = readings[at] as Reading;
    const labels = predictLocally(observationAt(actions, at, boardOf(events)?.visible), weights);
    const local = {
      ...labels,
      aligned,
      rationale: sign ?? labels.rationale,
      confidence: { ...labels.confidence, aligned: confidence },
    };
    return { action, local, stored: stored.get(action.event) ?? [] };
  });
}
