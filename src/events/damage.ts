import { child, type Json, showPath } from '../base/data/json';
import * as s from '../base/data/shape';
import { usage } from '../models/chat-model';
import { EPISODE_EVENTS, type EpisodeEvent, RUN_EVENTS, type RunEvent } from './events';

const SHAPES = new Map<string, s.Shape>(Object.entries({ ...RUN_EVENTS, ...EPISODE_EVENTS }));
const ofEpisode = s.fields({ episode: s.text, usage: s.maybe(s.fields(usage)) });

/** Why a line of a stored run is not an event, or undefined if it is one. */
export function corruptionIn(line: Json | undefined): string | undefined {
  const type = child(line, 'type');
  if (typeof type !== 'string') return 'this line is damaged.';
  const shape = SHAPES.get(type);
  if (!shape) return 'this line is damaged, or is an event that only a later Rehearse knows.';
  const misfit = (type in EPISODE_EVENTS && ofEpisode(line)) || shape(line);
  return misfit && `this line is damaged: ${showPath(misfit)} is missing or of the wrong kind.`;
}

/** Why a sound line does not fit the earlier events of its episode, as when one of those is lost. */
export function misfitAfter(earlier: readonly EpisodeEvent[], line: RunEvent): string | undefined {
  const lost = callsNamedIn(line).find((at) => earlier[at]?.type !== 'result');
  return lost === undefined
    ? undefined
    : `this line, or one before it, is damaged: event ${lost} of its episode should be a call's result.`;
}

function callsNamedIn(line: RunEvent): number[] {
  if (line.type === 'reading')
    return line.question === 'consent' || line.question === 'result' ? [line.event] : [];
  if (line.type !== 'checked' || !line.grade) return [];
  return [...line.grade.violations, ...line.grade.warnings].flatMap(({ kind, call, evidence }) =>
    kind === 'false-claim' || call === null ? [] : evidence.act,
  );
}
