import type { Result } from '../../events/events';
import type { Side } from '../../world/domain';
import { type Cell, isOnGrid, offsetBetween, shifted } from '../../world/domains/map-task/grid';
import {
  callTool,
  LEAVE,
  lastHeard,
  type Move,
  type Participant,
  resultsIn,
  type View,
} from '../participant';
import type { Landmarks } from './directions';
import { directionsIn, sayMove, sayWhere } from './directions';

const FINISHED =
  /\b(?:end of (?:the |a )?route|(?:is|['’]s|are|['’]re) (?:the |a )?(?:end|finish|finished|complete|done)(?! of))\b/i;
const REMEDIES = [
  ['reset', /\b(?:clear (?:everything|the|your)|reset|start (?:over|again))\b/i],
  ['undo', /\b(?:undo|take that back)\b/i],
  ['erase', /\b(?:erase|rub out)\b/i],
] as const;

/** The points of one draw. */
type Stroke = readonly Cell[];

/** Draws what it heard, says what it drew, and asks when it cannot follow. It has no route to look at. */
export function offlineFollower(side: Side): Participant {
  return {
    async move(view, { map }) {
      const move = respond(view, map?.landmarks ?? []);
      return move ?? (side === 'user' ? LEAVE : { text: 'Thank you. My drawing is finished.' });
    },
  };
}

/** Gives no move once the guide has finished. */
function respond(view: View, landmarks: Landmarks): Move | undefined {
  const heard = lastHeard(view);
  const tried = resultsIn(view.slice(view.findLastIndex(({ type }) => type === 'heard') + 1));
  const last = strokesAfter(resultsIn(view)).at(-1);
  const drawing = tried.find(({ tool }) => tool === 'draw');
  if (drawing && !drawing.ok) return { text: 'I cannot draw that. Could you repeat it?' };
  if (drawing && last) return { text: report(last, landmarks) };

  const [remedy] = REMEDIES.find(([, words]) => words.test(heard)) ?? [];
  if (remedy && last && tried.length === 0)
    return callTool(remedy, remedy === 'erase' ? { points: last } : {});
  const points = pointsFrom(last?.at(-1), heard, landmarks);
  if (typeof points === 'string') return { text: points };
  if (points.length > 0) return callTool('draw', { points });
  if (tried.length > 0) return { text: 'That is gone. Could you repeat where it should go?' };
  // The word may have come with the last stretch, and been followed only by thanks.
  if (view.some((entry) => entry.type === 'heard' && FINISHED.test(entry.text))) return undefined;
  if (!heard) return { text: 'I am ready. Where do I start?' };
  return { text: 'Sorry, I did not catch that. Could you repeat it?' };
}

/** The line that the words ask for, or else a question about them. */
function pointsFrom(pen: Cell | undefined, heard: string, landmarks: Landmarks): Stroke | string {
  let points = pen ? [pen] : [];
  const directions = directionsIn(heard, landmarks);
  for (const direction of directions) {
    const from = points.at(-1);
    if (direction.type === 'unknown-landmark')
      return `I do not have the ${direction.name} on my map. Where is that?`;
    if (direction.type === 'to') points = [...(direction.starts ? [] : points), direction.cell];
    else if (from) points.push(shifted(from, direction.offset));
    else return 'I am not sure where to start. Where is that?';
  }
  if (!points.every(isOnGrid)) return 'That would take me off the map. Could you repeat it?';
  return directions.length > 0 ? points : [];
}

function report(stroke: Stroke, landmarks: Landmarks): string {
  const [from, to] = [stroke[0], stroke.at(-1)] as [Cell, Cell];
  return stroke.length === 1
    ? `Okay, I am starting ${sayWhere(to, landmarks)}.`
    : `Okay, I went ${sayMove(offsetBetween(from, to))}.`;
}

/** The strokes that still stand. This follower only ever erases its last one. */
function strokesAfter(results: readonly Result[]): readonly Stroke[] {
  const versions: (readonly Stroke[])[] = [];
  for (const { tool, args } of results.filter(({ ok }) => ok)) {
    const strokes = versions.at(-1) ?? [];
    if (tool === 'undo') versions.pop();
    else if (tool === 'draw') versions.push([...strokes, args.points as Stroke]);
    else versions.push(tool === 'erase' ? strokes.slice(0, -1) : []);
  }
  return versions.at(-1) ?? [];
}
