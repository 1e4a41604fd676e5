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

const SPEAKS = '(speaks)';

export function divergenceOf(episodes: Both<readonly RunEvent[]>): Divergence {
  const steps = both(episodes, stepsOf);
  const { before, after } = steps;
  const differs = before.findIndex(
    ({ by, text }, at) => by !== after[at]?.by || text !== after[at]?.text,
  );
  const shared = differs < 0 ? before.length : differs;
  return { shared, last: before[shared - 1], ...both(steps, (own) => own.slice(shared)) };
}

/** What the agent did, in order: each tool that it called, and each time that it spoke. */
export function movesOf(events: readonly RunEvent[]): string[] {
  return events.flatMap((event) => {
    if (event.type === 'result' && event.by === 'agent') return event.tool;
    return event.type === 'message' && event.by === 'agent' && event.said ? SPEAKS : [];
  });
}

/** The same from a baseline's moves. Where those are all alike, the two part at the event that `wentWrong`. */
export function divergenceFromMoves(
  moves: readonly string[],
  events: readonly RunEvent[],
  wentWrong: number,
): Divergence {
  const steps = stepsOf(events);
  const own = movesOf(events);
  const differs = [...own, undefined].findIndex((move, at) => move !== moves[at]);
  const kept = differs < 0 ? movesOf(events.slice(0, wentWrong)).length : differs;
  const agents = steps.flatMap(({ by }, at) => (by === 'agent' ? at : []));
  const shared = agents[kept] ?? steps.length;
  const before = moves
    .slice(kept)
    .map(
      (move): Step =>
        move === SPEAKS
          ? { by: 'agent', kind: 'speech', text: '(spoke to the customer)' }
          : { by: 'agent', kind: 'call', text: move },
    );
  return { shared, last: steps[shared - 1], before, after: steps.slice(shared) };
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

export function showStep({ by, kind, text }: Step): string {
  return `${by === 'user' ? 'Customer' : 'Agent'}${kind === 'call' ? ' >' : ':'} ${text}`;
}
