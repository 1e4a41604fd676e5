import { asText } from '../../base/data/json';
import { capitalised } from '../../base/text/wording';
import type { Board } from '../../events/board';
import type { EpisodeEvent, Message, Result } from '../../events/events';
import { type Action, type Observation, type Part, STROKE_TYPES } from '../../events/predictor';
import { showCall } from '../../grading/explain';
import type { Side } from '../../world/domain';

/** An action of an episode, with the index of its event. */
export type EpisodeAction = Action & { event: number; side: Side };

export function partOf(side: Side, board: Board | undefined): Part {
  if (board) return side === board.guide ? 'guide' : 'follower';
  return side === 'agent' ? 'agent' : 'customer';
}

/** "Agent", in the Map Task "Guide", and in a team the name of its `agent`. */
export function speakerOf(side: Side, board: Board | undefined, agent?: string): string {
  if (agent && side === 'agent') return agent;
  return capitalised(partOf(side, board));
}

/** Each message with words, and each call. A message's action holds nothing of the calls that came with it. */
export function actionsOf(events: readonly EpisodeEvent[]): EpisodeAction[] {
  const board = boardOf(events);
  return events.flatMap((one, event) => {
    if (one.type !== 'result' && (one.type !== 'message' || !one.said)) return [];
    // To the customer a team is one side, so its hand-offs are no actions.
    if (one.type === 'result' && one.handsTo) return [];
    const action = one.type === 'result' ? ofCall(one, board) : ofMessage(one);
    return { event, side: one.by, by: partOf(one.by, board), ...action };
  });
}

/** What could be seen before `actions[at]`. A guide without the canvas knows nothing of the drawing. */
export function observationAt(
  actions: readonly Action[],
  at: number,
  visible?: boolean,
): Observation {
  const { by } = actions[at] as Action;
  const before = actions.slice(0, at);
  const blind = by === 'guide' && visible === false;
  return { by, history: blind ? before.filter(({ type }) => type === 'message') : before, visible };
}

export function boardOf([started]: readonly EpisodeEvent[]): Board | undefined {
  return started?.type === 'started' ? started.board : undefined;
}

/** Present if the call changed the canvas. */
export function canvasesOf({ changes }: Result): [before: string, after: string] | undefined {
  const change = changes.find(({ path }) => path[0] === 'canvas');
  return change && [asText(change.was ?? ''), asText(change.value ?? '')];
}

/** The cells in which two canvases differ, as an action holds them. */
export function strokeBetween(before: string, after: string): string {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const cells: string[] = [];
  for (let row = 0; row < Math.max(old.length, now.length); row++) {
    const [was = '', is = ''] = [old[row], now[row]];
    for (let column = 0; was !== is && column < Math.max(was.length, is.length); column++)
      if ((was[column] === 'x') !== (is[column] === 'x')) cells.push(`${row},${column}`);
  }
  return cells.join(' ');
}

function ofMessage({ said, heard }: Message): Omit<Action, 'by'> {
  return { type: 'message', content: said, ...(heard !== said && { heard }) };
}

function ofCall(result: Result, board: Board | undefined): Omit<Action, 'by'> {
  const { tool, ok, output } = result;
  const type = (board && STROKE_TYPES.find((one) => one === tool)) || 'call';
  const [before = '', after = ''] = canvasesOf(result) ?? [];
  const content = type === 'call' ? showCall(result) : strokeBetween(before, after);
  return { type, content, tool, ...(!ok && { error: asText(output) }) };
}
