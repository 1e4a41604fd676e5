import type { Side } from '../../world/domain';
import {
  type Cell,
  cornersOf,
  distance,
  distanceTo,
  lineThrough,
  offsetBetween,
} from '../../world/domains/map-task/grid';
import {
  LEAVE,
  lastHeard,
  ownMessages,
  ownWords,
  type Participant,
  type View,
} from '../participant';
import { directionsIn, sayMove, sayWhere } from './directions';
import type { MapView } from './view';

const FINISHED = 'Good. That is the end of the route.';
const NEW_STRETCH = /^(?:Start|Next)\b/;
const PUZZLED =
  /\b(?:(?:do not|don['’]t|can['’]?t|cannot) (?:have|see|find)|not catch|unsure|not sure|repeat|where is)\b/i;
const MAX_REPAIRS = 3;

/** The stretch in hand. The first is the starting point alone, and has no `from`. */
interface Stretch {
  from: Cell | undefined;
  to: Cell;
  /** The corners that come before `to`. */
  behind: readonly Cell[];
}

/** Tells the route one stretch at a time by landmarks, and by counting squares where that fails. */
export function offlineGuide(side: Side): Participant {
  return {
    async move(view, { map }) {
      const text = map ? nextLine(view, map) : FINISHED;
      if (side === 'agent' || text !== FINISHED) return { text };
      return ownMessages(view).at(-1)?.leaving ? LEAVE : { text, leaving: true };
    },
  };
}

function nextLine(view: View, map: MapView): string {
  const said = ownWords(view);
  if (said.includes(FINISHED)) return FINISHED;
  const corners = cornersOf(map.route ?? []);
  const told = said.filter((line) => NEW_STRETCH.test(line)).length;
  const repairs = said.length - 1 - said.findLastIndex((line) => NEW_STRETCH.test(line));
  const [current, next] = [stretchAt(corners, told - 1), stretchAt(corners, told)];
  const repair = current && repairs < MAX_REPAIRS && repairOf(current, lastHeard(view), map);
  return repair || (next ? describe(next, map) : FINISHED);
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

function repairOf(stretch: Stretch, heard: string, map: MapView): string | undefined {
  const { from, to } = stretch;
  const again = from
    ? `Go ${sayMove(offsetBetween(from, to))}.`
    : `Begin ${sayWhere(to, map.landmarks)}.`;
  if (PUZZLED.test(heard)) return `Let me put it this way. ${again}`;
  const seen = map.drawn ? onCanvas(stretch, map.drawn) : inReadBack(stretch, heard, map);
  if (seen === 'done') return undefined;
  if (seen === 'missing') return `I see nothing new yet. ${again}`;
  const remedy = map.drawn ? 'Erase that last line' : 'Undo that';
  return `That is not what I have. ${from ? remedy : 'Clear everything'}. ${again}`;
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
