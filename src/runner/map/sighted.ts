import { groupBy } from '../../base/data/group';
import { type Cell, COLUMNS, cornersOf, ROWS } from '../../world/domains/map-task/grid';
import type { Participant, View } from '../participant';
import type { Sight } from './sight';

/** Puts the map before a model's first message, and the canvas after the last that it heard. */
export function sighted(participant: Participant): Participant {
  return {
    move: (view, turn) => participant.move(turn.sight ? shown(view, turn.sight) : view, turn),
  };
}

function shown(view: View, sight: Sight): View {
  const opened: View = view[0]?.type === 'heard' ? view : [{ type: 'heard', text: '' }, ...view];
  const last = opened.findLastIndex(({ type }) => type === 'heard');
  return opened.map((entry, index) => {
    if (entry.type !== 'heard') return entry;
    const parts = [
      index === 0 && mapText(sight),
      entry.text || (index === 0 ? '(Write your first message to your partner.)' : '(silence)'),
      index === last && sight.drawn && canvasText(sight.drawn),
    ];
    return { ...entry, text: parts.filter(Boolean).join('\n\n') };
  });
}

export function mapText({ role, landmarks, route, drawn }: Sight): string {
  const show = (cell: Cell) => `[${cell.join(', ')}]`;
  const guiding = route && [
    `The route, in straight lines from start to finish: ${cornersOf(route).map(show).join(' ')}`,
    `You ${drawn ? 'can' : 'cannot'} see the follower's canvas.`,
  ];
  return [
    '<map>',
    `You are the ${role}. Your partner cannot see this map.`,
    `Places are [row, column]. Rows are 0 to ${ROWS - 1} from the top, and columns 0 to ${COLUMNS - 1} from the left.`,
    'Landmarks:',
    ...landmarks.map(({ name, at }) => `- ${name} ${show(at)}`),
    ...(guiding ?? []),
    '</map>',
  ].join('\n');
}

/** Models count the characters of a picture badly, so each row lists its drawn columns. */
function canvasText(drawn: readonly Cell[]): string {
  const rows = [...groupBy(drawn, ([row]) => row)].map(
    ([row, cells]) => `row ${row}: ${spansOf(cells.map(([, column]) => column))}`,
  );
  const lines = rows.length > 0 ? ['The columns that are drawn now:', ...rows] : ['It is empty.'];
  return ['<canvas>', ...lines, '</canvas>'].join('\n');
}

function spansOf(columns: readonly number[]): string {
  const ends = columns.filter((column) => !columns.includes(column + 1));
  return columns
    .filter((column) => !columns.includes(column - 1))
    .map((first, index) => (first === ends[index] ? first : `${first}-${ends[index]}`))
    .join(', ');
}
