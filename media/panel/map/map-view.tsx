import { useState } from 'preact/hooks';
import { excerpt } from '../../../src/base/text/wording';
import type { Board } from '../../../src/events/board';
import { type Episode, remembered } from '../../../src/events/run';
import { actionsOf, canvasesOf, type EpisodeAction } from '../../../src/metrics/mind/actions';
import { type Cell, COLUMNS, cellsOf, ROWS } from '../../../src/world/domains/map-task/grid';
import { accuracyOf, coverageOf, showScore } from '../../../src/world/domains/map-task/score';
import { TurnLink } from '../controls';
import { Legend } from './legend';
import { Picture } from './picture';
import { type Stroke, showStroke, strokeOf } from './stroke';
import './map.css';

/** The board just after one action. The first frame, before any, has no action. */
interface Frame {
  action?: EpisodeAction;
  canvas: string;
  /** The canvas before the action. */
  before: string;
}

const framesOf = remembered((events): Frame[] => {
  const frames: Frame[] = [{ canvas: '', before: '' }];
  for (const action of actionsOf(events)) {
    const before = frames.at(-1)?.canvas ?? '';
    const event = events[action.event];
    const canvases = event?.type === 'result' ? canvasesOf(event) : undefined;
    frames.push({ action, before, canvas: canvases?.[1] ?? before });
  }
  return frames;
});

export function MapView({ episode: { id, started, events } }: { episode: Episode }) {
  const { board } = started;
  return board ? <Replay key={id} board={board} frames={framesOf(events)} /> : null;
}

function Replay({ board, frames }: { board: Board; frames: readonly Frame[] }) {
  // With no step chosen the last is shown, so the map keeps up with an episode that is running.
  const [chosen, choose] = useState<number>();
  const last = frames.length - 1;
  const step = Math.min(chosen ?? last, last);
  const { action, canvas, before } = frames[step] as Frame;
  const stroke = strokeOf(before, canvas);
  const position = `Step ${step} of ${last}`;
  return (
    <section class="map" aria-label="Map">
      <div class="sheet">
        <Picture board={board} size={sizeOf(frames)} canvas={canvas} stroke={stroke} />
      </div>
      <div class="controls">
        <input
          type="range"
          min={0}
          max={last}
          value={step}
          aria-label="Step"
          aria-valuetext={position}
          onInput={({ currentTarget: { valueAsNumber: to } }) => choose(to < last ? to : undefined)}
        />
        <p class="scores">
          <span class="quiet">{position}</span>
          <Scores route={board.route} drawn={cellsOf(canvas)} />
        </p>
        <div class="action" aria-live="polite">
          {action ? <Action action={action} stroke={stroke} /> : <p>Nothing has happened yet.</p>}
        </div>
        <Legend board={board} />
        <p class="quiet">{aboutOf(board)}</p>
      </div>
    </section>
  );
}

function Scores({ route, drawn }: { route: Board['route']; drawn: readonly Cell[] }) {
  if (!route) return null;
  return (
    <>
      <span title="How near the drawn cells are to the route">
        Accuracy <b>{drawn.length > 0 ? showScore(accuracyOf(route, drawn)) : '–'}</b>
      </span>
      <span title="How much of the route has a drawn cell on or beside it">
        Coverage <b>{showScore(coverageOf(route, drawn))}</b>
      </span>
    </>
  );
}

function Action({ action, stroke }: { action: EpisodeAction; stroke: Stroke }) {
  const { by, type, tool, content, heard, error, event } = action;
  const outcome = error ? `Error: ${error}` : showStroke(stroke);
  return (
    <>
      <p>
        <span class="speaker">{by === 'guide' ? 'Guide' : 'Follower'}</span>{' '}
        <TurnLink event={event} />
      </p>
      <p>{type === 'message' ? excerpt(content, 300) : `${tool}: ${outcome}`}</p>
      {heard !== undefined && <p class="quiet">Heard: {excerpt(heard, 300)}</p>}
    </>
  );
}

function aboutOf({ guide, visible, route }: Board): string {
  return [
    `The agent is the ${guide === 'agent' ? 'guide' : 'follower'}.`,
    visible !== undefined && `The guide ${visible ? 'sees' : 'does not see'} the canvas.`,
    !route && 'The route is not known, so the drawing is not scored.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A recorded canvas has a size of its own, which may even change. */
function sizeOf(frames: readonly Frame[]): Cell {
  const canvases = [...new Set(frames.map(({ canvas }) => canvas.trimEnd()))].filter(Boolean);
  if (canvases.length === 0) return [ROWS, COLUMNS];
  return canvases
    .map((canvas) => canvas.split('\n'))
    .reduce<Cell>(
      ([rows, columns], lines) => [
        Math.max(rows, lines.length),
        Math.max(columns, ...lines.map(({ length }) => length)),
      ],
      [0, 0],
    );
}
