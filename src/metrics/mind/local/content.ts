import type { Action, ActionType, Observation } from '../../../events/mind/predictor';
import { type Cue, cuesOf } from './cues';
import { nextStroke, strokesIn } from './stroke';

const WINDOW = 60;

/** For each line of reasoning, the cue that its message would show, and words for someone who has shown none yet. */
const MESSAGES: Record<string, readonly [Cue, string]> = {
  executing: ['acknowledgement', 'Okay.'],
  exploring: ['question', 'What do you have there?'],
  confirming: ['check', 'Is that right?'],
  grounding: ['question', 'Can you tell me more?'],
  repairing: ['repair', 'Sorry, that was wrong. Let us try again.'],
  waiting: ['readiness', 'Okay, what next?'],
};

/** A guess at what the next action holds. It is empty when the history gives nothing to go on. */
export function contentOf(
  type: ActionType,
  reasoning: string,
  { by, history }: Observation,
): string {
  const recent = history.slice(-WINDOW);
  const own = recent.filter((one) => one.by === by);
  if (type === 'message') return messageFor(reasoning, own, by === 'guide');
  if (type === 'draw') return nextStroke(recent);
  if (type === 'call') return retryOf(own);
  const strokes = strokesIn(recent).slice(type === 'reset' ? 0 : -1);
  return strokes.map(({ content }) => content).join(' ');
}

/** People reuse their own wording, so their last message of the kind is the best guess that needs no model. */
function messageFor(reasoning: string, own: readonly Action[], guiding: boolean): string {
  const [usual, words] = MESSAGES[reasoning] ?? ['acknowledgement', 'Okay.'];
  const cue = guiding && reasoning !== 'repairing' ? 'direction' : usual;
  return own.findLast((one) => cuesOf(one).includes(cue))?.content ?? words;
}

function retryOf(own: readonly Action[]): string {
  const call = own.findLast(({ type }) => type === 'call');
  return call?.error !== undefined && call.tool ? `${call.tool}(…)` : '';
}
