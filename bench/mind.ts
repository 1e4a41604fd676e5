import type { Action } from '../src/events/predictor';
import { observationAt } from '../src/metrics/mind/actions';
import { predictLocally } from '../src/metrics/mind/local/predict';
import { DEFAULT_WEIGHTS } from '../src/metrics/mind/local/weights';
import { type Figure, medianMs } from './measure';

const ACTIONS = 400;

function actionAt(at: number): Action {
  const stroke = Array.from({ length: 12 }, (_, step) => `${(at + step) % 60},${at % 40}`).join(
    ' ',
  );
  const round: Action[] = [
    {
      by: 'guide',
      type: 'message',
      content: `go down ${at % 9} and then left until you are under the old mill`,
    },
    { by: 'follower', type: 'draw', content: stroke },
    { by: 'follower', type: 'message', content: 'wait i dont have a mill, do you mean the barn' },
    {
      by: 'guide',
      type: 'message',
      content: 'Sorry, yes, the barn. '.repeat(12),
      heard: 'sorry yes the bar '.repeat(12),
    },
    { by: 'follower', type: 'undo', content: stroke },
    { by: 'follower', type: 'draw', content: stroke },
  ];
  return round[at % round.length] as Action;
}

/** The actions are made anew for each round, or what is read from them would be remembered. */
export async function mind(): Promise<Figure[]> {
  const history = () => Array.from({ length: ACTIONS }, (_, at) => actionAt(at));
  const ms = await medianMs(() => {
    const actions = history();
    for (const at of actions.keys())
      predictLocally(observationAt(actions, at, true), DEFAULT_WEIGHTS);
  });
  return [
    {
      work: `the local predictor, for each of ${ACTIONS} actions`,
      value: ms / ACTIONS,
      unit: 'ms',
      goal: 1,
    },
  ];
}
