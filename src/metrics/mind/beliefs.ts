import { groupBy } from '../../base/data/collections';
import type { Belief, EpisodeEvent } from '../../events/events';
import type { Prediction } from '../../events/predictor';
import { eventsOf } from '../../events/run';
import type { Weights } from '../../suite/schema/mind';
import { actionsOf, boardOf, type EpisodeAction, observationAt } from './actions';
import { type AlignmentGuess, alignmentsOf } from './alignment';
import { predictLocally } from './local/predict';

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
    const { aligned, confidence, sign } = readings[at] as AlignmentGuess;
    const observation = observationAt(actions, at, boardOf(events)?.visible);
    const labels = predictLocally(observation, weights);
    // Alignment is an observer's view of both sides, but a rationale must hold only what its own side saw.
    const sawAll = observation.history.length === at;
    const local = {
      ...labels,
      aligned,
      rationale: (sawAll && sign) || labels.rationale,
      confidence: { ...labels.confidence, aligned: confidence },
    };
    return { action, local, stored: stored.get(action.event) ?? [] };
  });
}
