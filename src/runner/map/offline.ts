import type { Result } from '../../events/events';
import type { Side } from '../../world/domain';
import {
  type Cell,
  cornersOf,
  distance,
  distanceTo,
  isOnGrid,
  lineThrough,
  offsetBetween,
  shifted,
} from '../../world/domains/map-task/grid';
import {
  callTool,
  LEAVE,
  lastHeard,
  type MapView,
  type Move,
  ownMessages,
  ownWords,
  type Participant,
  resultsIn,
  type View,
} from '../participant';
import { directionsIn, type Landmarks, sayMove, sayWhere } from './directions';

/** The stretch in hand. The first is the starting point alone, and has no `from`. */
interface Stretch {
  from: Cell | undefined;
  to: Cell;
  /** The corners that come before `to`. */
  behind: readonly Cell[];
}

/** The points of one draw. */
type Stroke = readonly Cell[];

const FINISHED: Move = { rule: 'close', text: 'Good. That is the end of the route.' };
const NEW_STRETCH = /^(?:Start|Next)\b/;
const PUZZLED =
  /\b(?:(?:do not|don['’]t|can['’]?t|cannot) (?:have|see|find)|not catch|unsure|not sure|repeat|where is)\b/i;
const MAX_REPAIRS = 3;

const SOUNDS_FINISHED =
  /\b(?:end of (?:the |a )?route|(?:is|['’]s|are|['’]re) (?:the |a )?(?:end|finish|finished|complete|done)(?! of))\b/i;
const REMEDIES = [
  ['reset', /\b(?:clear (?:everything|the|your)|reset|start (?:over|again))\b/i],
  ['undo', /\b(?:undo|take that back)\b/i],
  ['erase', /\b(?:erase|rub out)\b/i],
] as const;

/** Plays the role that the side's map gives it. Only the user's side can end the game. */
export function offlineMapPlayer(side: Side): Participant {
  const finish: Move =
    side === 'user' ? LEAVE : { rule: 'close', text: 'Thank you. My drawing is finished.' };
  return async (view, { map }) => {
    if (map?.role !== 'guide') return follow(view, map?.landmarks ?? []) ?? finish;
    const move = guide(view, map);
    if (side === 'agent' || move !== FINISHED) return move;
    return ownMessages(view).at(-1)?.leaving ? LEAVE : { ...move, leaving: true };
  };
}

/** Tells the route one stretch at a time by landmarks, and by counting squares where that fails. */
function guide(view: View, map: MapView): Move {
  const said = ownWords(view);
  if (said.includes(FINISHED.text)) return FINISHED;
  const corners = cornersOf(map.route ?? []);
  const told = said.filter((line) => NEW_STRETCH.test(line)).length;
  const repairs = said.length - 1 - said.findLastIndex((line) => NEW_STRETCH.test(line));
  const [current, next] = [stretchAt(corners, told - 1), stretchAt(corners, told)];
  const repair = current && repairs < MAX_REPAIRS && repairOf(current, lastHeard(view), map);
  return repair || (next ? { rule: 'direct', text: describe(next, map) } : FINISHED);
}

function stretchAt(corners: readonly Cell[], index: number): Stretch | undefined {
  const to = corners[index];
  return to && { from: corners[index - 1], to, behind: corners.slice(0, index) };
}

function describe({ from, to }: Stretch, { landmarks }: MapView): string {
  const where = sayWhere(to, landmarks);
  if (!from) return `Start ${where}.`;
  const way = sayMove(offsetBetween(from, to)).replace(/\d+ squares? /g, '');
  return `Next, head ${way} and stop ${where}.`;
}

function repairOf(stretch: Stretch, heard: string, map: MapView): Move | undefined {
  const { from, to } = stretch;
  const again = from
    ? `Go ${sayMove(offsetBetween(from, to))}.`
    : `Begin ${sayWhere(to, map.landmarks)}.`;
  if (PUZZLED.test(heard)) return { rule: 'repeat', text: `Let me put it this way. ${again}` };
  const seen = map.drawn ? onCanvas(stretch, map.drawn) : inReadBack(stretch, heard, map);
  if (seen === 'done') return undefined;
  if (seen === 'missing') return { rule: 'repeat', text: `I see nothing new yet. ${again}` };
  const remedy = map.drawn ? 'Erase that last line' : 'Undo that';
  return {
    rule: 'correct',
    text: `That is not what I have. ${from ? remedy : 'Clear everything'}. ${again}`,
  };
}

function onCanvas({ to, behind }: Stretch, drawn: readonly Cell[]) {
  const strays = (corners: readonly Cell[]) => {
    const line = lineThrough(corners);
    return drawn.some((cell) => distanceTo(line, cell) > 1);
  };
  // Once an earlier stretch has been left wrong, stray cells say nothing about this one.
  const soundSoFar = lineThrough(behind).every((cell) => distanceTo(drawn, cell) <= 1);
  if (distanceTo(drawn, to) <= 1 && !(soundSoFar && strays([...behind, to]))) return 'done';
  return strays(behind) ? 'wrong' : 'missing';
}

/** With no canvas to look at, a follower who reports nothing is taken at their word. */
function inReadBack({ from, to }: Stretch, heard: string, { landmarks }: MapView) {
  const report = directionsIn(heard, landmarks).at(-1);
  if (report?.type === 'to') return distance(report.cell, to) > 1 ? 'wrong' : 'done';
  if (report?.type !== 'by' || !from) return 'done';
  return distance(report.offset, offsetBetween(from, to)) > 1 ? 'wrong' : 'done';
}

/**
 * Draws what it heard, says what it drew, and asks when it cannot follow. It has no route to look at.
 * It gives no move once the guide has finished.
 */
function follow(view: View, landmarks: Landmarks): Move | undefined {
  const heard = lastHeard(view);
  const tried = resultsIn(view.slice(view.findLastIndex(({ type }) => type === 'heard') + 1));
  const last = strokesAfter(resultsIn(view)).at(-1);
  const drawing = tried.find(({ tool }) => tool === 'draw');
  if (drawing && !drawing.ok)
    return { rule: 'puzzled', text: 'I cannot draw that. Could you repeat it?' };
  if (drawing && last) return { rule: 'check', text: sayStroke(last, landmarks) };

  const [remedy] = REMEDIES.find(([, words]) => words.test(heard)) ?? [];
  if (remedy && last && tried.length === 0)
    return callTool(remedy, remedy === 'erase' ? { points: last } : {}, 'correct');
  const points = pointsFrom(last?.at(-1), heard, landmarks);
  if (typeof points === 'string') return { rule: 'puzzled', text: points };
  if (points.length > 0) return callTool('draw', { points }, 'act');
  if (tried.length > 0)
    return { rule: 'repeat', text: 'That is gone. Could you repeat where it should go?' };
  // The word may have come with the last stretch, and been followed only by thanks.
  if (view.some((entry) => entry.type === 'heard' && SOUNDS_FINISHED.test(entry.text)))
    return undefined;
  if (!heard) return { rule: 'open', text: 'I am ready. Where do I start?' };
  return { rule: 'puzzled', text: 'Sorry, I did not catch that. Could you repeat it?' };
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

function sayStroke(stroke: Stroke, landmarks: Landmarks): string {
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
