import { asText } from '../../base/data/json';
import { excerpt } from '../../base/text/wording';
import type { EpisodeEvent, RunEvent } from '../../events/events';
import { showCall } from '../../grading/explain';
import type { Side } from '../../world/domain';
import { type Both, both } from './pairs';

export interface Step {
  by: Side;
  kind: 'speech' | 'call';
  text: string;
}

/** Two conversations from where they part. */
export interface Divergence extends Both<Step[]> {
  /** How many steps they share, and the last of those. */
  shared: number;
  last?: Step;
}

export function divergenceOf(episodes: Both<readonly RunEvent[]>): Divergence {
  const steps = both(episodes, stepsOf);
  const { before, after } = steps;
  const differs = before.findIndex(
    ({ by, text }, at) => by !== after[at]?.by || text !== after[at]?.text,
  );
  const shared = differs < 0 ? before.length : differs;
  return { shared, last: before[shared - 1], ...both(steps, (own) => own.slice(shared)) };
}

export function stepsOf(events: readonly (RunEvent | EpisodeEvent)[]): Step[] {
  return events.flatMap((event): Step | [] => {
    if (event.type === 'message' && event.said) {
      const heard = event.heard === event.said ? '' : `\n(heard: ${event.heard})`;
      return { by: event.by, kind: 'speech', text: event.said + heard };
    }
    if (event.type !== 'result') return [];
    const error = event.ok ? '' : ` failed: ${excerpt(asText(event.output))}`;
    return { by: event.by, kind: 'call', text: showCall(event) + error };
  });
}
