import type { EpisodeEvent } from '../../events/events';
import type { Side } from '../../world/domain';
import type { Connections } from '../connections';
import { sightOf } from '../map/sight';
import { mapText } from '../map/sighted';
import type { Scenario } from '../scenario';
import type { Minds } from './questions';

/** A side that reports is reminded of its instructions, and in the Map Task of its own map. */
export function mindsOf(
  { prompt, user, source }: Scenario,
  { predictor, reporters = {} }: Connections,
  events: readonly EpisodeEvent[],
): Minds {
  if (!source.config.mind?.self_reports) return { predictor, reporters: {} };
  const reporter = (side: Side, instructions: string) => {
    const [model, sight] = [reporters[side], sightOf(side, events)];
    return (
      model && {
        [side]: { model, brief: sight ? `${instructions}\n${mapText(sight)}` : instructions },
      }
    );
  };
  return {
    predictor,
    reporters: {
      ...reporter('agent', prompt.text),
      ...(!user.script && reporter('user', JSON.stringify(user))),
    },
  };
}
