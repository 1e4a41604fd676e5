import { groupBy } from '../../base/data/collections';
import type { Board } from '../../events/board';
import type { EpisodeEvent } from '../../events/events';
import { eventsOf } from '../../events/run';
import { boardOf } from '../../metrics/mind/actions';
import type { Side } from '../../world/domain';
import { type Cell, COLUMNS, cellsOf, cornersOf, ROWS } from '../../world/domains/map-task/grid';
import type { Role } from '../../world/domains/map-task/state';
import type { MapView, Participant, View } from '../participant';

export function roleOf(side: Side, { guide }: Board): Role {
  return side === guide ? 'guide' : 'follower';
}

export function mapViewOf(side: Side, events: readonly EpisodeEvent[]): MapView | undefined {
  const board = boardOf(events);
  if (!board) return undefined;
  const role = roleOf(side, board);
  // A map lists its landmarks along the route, so their order would give the route away.
  const landmarks = (board.landmarks ?? [])
    .filter(({ only = role }) => only === role)
    .map(({ name, at }) => ({ name, at }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    role,
    landmarks,
    ...(role === 'guide' && { route: board.route }),
    ...((role === 'follower' || board.visible) && { drawn: drawnIn(events) }),
  };
}

function drawnIn(events: readonly EpisodeEvent[]): Cell[] {
  const latest = eventsOf(events, 'result')
    .flatMap(({ changes }) => changes)
    .findLast(({ path }) => path[0] === 'canvas');
  return cellsOf(String(latest?.value ?? ''));
}

/** Puts the map before a model's first message, and the canvas after the last that it heard. */
export function showingMap(participant: Participant): Participant {
  return (view, turn) => participant(turn.map ? withMap(view, turn.map) : view, turn);
}

function withMap(view: View, map: MapView): View {
  const opened: View = view[0]?.type === 'heard' ? view : [{ type: 'heard', text: '' }, ...view];
  const last = opened.findLastIndex(({ type }) => type === 'heard');
  return opened.map((entry, index) => {
    if (entry.type !== 'heard') return entry;
    const parts = [
      index === 0 && mapText(map),
      entry.text || (index === 0 ? '(Write your first message to your partner.)' : '(silence)'),
      index === last && map.drawn && canvasText(map.drawn),
    ];
    return { ...entry, text: parts.filter(Boolean).join('\n\n') };
  });
}

export function mapText({ role, landmarks, route, drawn }: MapView): string {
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
