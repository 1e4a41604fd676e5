import { asText } from '../../../src/base/data/json';
import type { EpisodeEvent } from '../../../src/events/events';
import { remembered } from '../../../src/events/run';
import { actionsOf, type EpisodeAction } from '../../../src/metrics/mind/actions';

/** The board just after one action. The first frame, before any, has no action. */
export interface Frame {
  action?: EpisodeAction;
  canvas: string;
  /** The canvas before the action. */
  before: string;
}

export const framesOf = remembered((events): Frame[] => {
  const frames: Frame[] = [{ canvas: '', before: '' }];
  for (const action of actionsOf(events)) {
    const before = frames.at(-1)?.canvas ?? '';
    frames.push({ action, before, canvas: canvasAfter(events[action.event]) ?? before });
  }
  return frames;
});

function canvasAfter(event: EpisodeEvent | undefined): string | undefined {
  if (event?.type !== 'result') return undefined;
  const change = event.changes.find(({ path }) => path[0] === 'canvas');
  return change && asText(change.value ?? '');
}
