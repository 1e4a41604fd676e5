// Apart from the workflow, so that the editor can find a model's key without loading it.

import type { RunHeader } from '../../events/events';
import {
  choose,
  type Endpoint,
  OFFLINE,
  type Overrides,
  withFlagsOf,
} from '../../models/endpoints';
import { chooseWithTeam } from '../../models/team';
import type { Config } from '../../suite/schema/config';
import { readerOfLog } from '../replay/log-reader';

/** An explanation looks back over a conversation, and the lanes predict each action from what came before it. */
export type Insight = 'explanation' | 'lanes';

/** The customer's model reads only if it has not failed the exam. */
export type Explainer = Endpoint & { sitsExam?: true };

/**
 * The model that was named, or else the reader. The lanes go to `models.mind` before that, which may be
 * tuned to nothing else. A log goes only to a model that is named, or that has scored it already.
 */
export function modelFor(
  wanted: Insight,
  header: RunHeader,
  { models = {}, agents }: Partial<Pick<Config, 'models' | 'agents'>>,
  named: Overrides,
): Explainer | undefined {
  const { model, judge = model === undefined ? undefined : [model] } = named;
  if (judge?.[0] === OFFLINE) return undefined;
  if (header.recorded) return readerOfLog(header, { ...named, judge });
  // That the stand-in played says nothing of who may read.
  const overrides = header.flags?.model === OFFLINE ? named : withFlagsOf(header, named);
  if (model && !named.judge) {
    const own = [models.judge, models.mind]
      .flat()
      .find((one) => (typeof one === 'object' ? one.name : one) === model);
    return choose(own ?? models.user ?? models.agent, own ? named : overrides) as Endpoint;
  }
  const { judges, reader, mind } = chooseWithTeam({ models, agents }, overrides);
  const fallback = reader && { ...reader, sitsExam: true as const };
  return (wanted === 'lanes' && !judge && mind) || (judges[0] ?? fallback ?? mind);
}
