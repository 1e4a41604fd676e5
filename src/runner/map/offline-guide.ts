import type { Side } from '../../world/domain';
import {
  type Cell,
  cornersOf,
  distance,
  distanceTo,
  lineThrough,
  offsetBetween,
} from '../../world/domains/map-task/grid';
import { LEAVE, lastHeard, ownMessages, type Participant, type View } from '../participant';
import { directionsIn } from './directions';
import type { Sight } from './sight';
import { sayMove, sayWhere } from './wording';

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
    async move(view, { sight }) {
      const text = sight ? nextLine(view, sight) : FINISHED;
      if (side === 'agent' || text !== FINISHED) return { text };
      return ownMessages(view).at(-1)?.leaving ? LEAVE : { text, leaving: true };
    },
  };
}

function nextLine(view: View, sight: Sight): string {
  const said = ownMessages(view).map((message) => message.said);
  if (said.includes(FINISHED)) return FINISHED;
  const corners = cornersOf(sight.route ?? []);
  const told = said.filter((line) => NEW_STRETCH.test(line)).length;
  const repairs = said.length - 1 - said.findLastIndex((line) => NEW_STRETCH.test(line));
  const [current, next] = [stretchAt(corners, told - 1), stretchAt(corners, told)];
  const repair = current && repairs < MAX_REPAIRS && repairOf(current, lastHeard(view), sight);
  return repair || (next ? describe(next, sight) : FINISHED);
}

function stretchAt(corners: readonly Cell[], index: number): Stretch | undefined {
  const to = corners[index];
  return to && { from: corners[index - 1], to, behind: corners.slice(0, index) };
}

function describe({ from, to }: Stretch, { landmarks }: Sight): string {
  const where = sayWhere(to, landmarks);
  if (!from) return `Start ${where}.`;
  const way = sayMove(offsetBetween(from, to)).replace(/\d+ squares? /g, '');
  return `Next, head ${way} and stop ${where}.`;
}

function repairOf(stretch: Stretch, heard: string, sight: Sight): string | undefined {
  const { from, to } = stretch;
  const again = from
    ? `Go ${sayMove(offsetBetween(from, to))}.`
    : `Begin ${sayWhere(to, sight.landmarks)}.`;
  if (PUZZLED.test(heard)) return `Let me put it this way. ${again}`;
  const seen = sight.drawn ? onCanvas(stretch, sight.drawn) : inReadBack(stretch, heard, sight);
  if (seen === 'done') return undefined;
  if (seen === 'missing') return `I see nothing new yet. ${again}`;
  const remedy = sight.drawn ? 'Erase that last line' : 'Undo that';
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
function inReadBack({ from, to }: Stretch, heard: string, { landmarks }: Sight) {
  const report = directionsIn(heard, landmarks).at(-1);
  if (report?.type === 'to') return distance(report.cell, to) > 1 ? 'wrong' : 'done';
  if (report?.type !== 'by' || !from) return 'done';
  return distance(report.offset, offsetBetween(from, to)) > 1 ? 'wrong' : 'done';
}
