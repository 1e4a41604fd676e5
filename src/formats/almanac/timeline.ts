import { parseTree } from 'jsonc-parser';
import { asText, child, isList, isObject, type Json } from '../../base/data/json';
import { readJsonFile, readTextFile } from '../../base/input-file';
import { normalise } from '../../base/text/decode';
import { locatorFor } from '../../base/text/location';
import { SetupError } from '../../base/text/setup-error';
import { excerpt, listOf } from '../../base/text/wording';
import { labelsFrom } from '../../events/mind/labels';
import { ACTION_TYPES, type Action, type ActionType } from '../../events/mind/predictor';
import { isStroke, type LabelSource, type Role, type SessionStep, SOURCES } from './session';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(Z|[+-]\d\d:?\d\d)?$/i;
const SUPPORT_PARTS = { guide: 'agent', follower: 'customer' } as const;

export interface TimedStep {
  step: SessionStep;
  microseconds: number;
}

/** One person's file. Throws a `SetupError` if it cannot be read at all, and adds to `problems` for a bad entry. */
export function readTimeline(file: string, role: Role, problems: string[]): TimedStep[] {
  const text = readTextFile(file, 'data');
  if (!text.trim()) throw new SetupError(`${file}:1:1: The file is empty.`);
  const entries = readJsonFile(file, text);
  if (!isList(entries)) throw new SetupError(`${file}:1:1: A timeline is a JSON array of actions.`);
  const placeOf = placesIn(file, text);
  const times = entries.map((entry) => microsecondsOf(textAt(entry, 'timestamp')));
  let microseconds = times.find((time) => time !== undefined) ?? 0;
  if (entries.length > 0 && times.every((time) => time === undefined))
    throw new SetupError(
      `${placeOf(0)}: No action has a timestamp such as 2026-01-01T10:00:00.000000Z, so their order is not known.`,
    );
  return entries.flatMap((entry, at) => {
    const tell = (problem: string) => problems.push(`${placeOf(at)}: ${problem}`);
    const type = ACTION_TYPES.find((one) => one === textAt(entry, 'action_type').toLowerCase());
    if (!type) {
      tell(`${faultIn(entry, 'action_type', listOf(ACTION_TYPES, 'or'))} The action is left out.`);
      return [];
    }
    if (times[at] === undefined)
      tell(
        `${faultIn(entry, 'timestamp', 'in ISO 8601')} The action is kept beside its neighbour.`,
      );
    microseconds = times[at] ?? microseconds;
    return [{ step: stepOf(entry, role, type), microseconds }];
  });
}

/** Microseconds since 1970, which `Date` would round to milliseconds. A time with no zone is UTC. */
function microsecondsOf(timestamp: string): number | undefined {
  const [, day, time, fraction = '', zone = 'Z'] = ISO_TIME.exec(timestamp) ?? [];
  const ms = Date.parse(`${day}T${time}${zone.toUpperCase()}`);
  return Number.isNaN(ms) ? undefined : ms * 1000 + Number(fraction.padEnd(6, '0').slice(0, 6));
}

/** The file is parsed for places only once one is wanted. */
function placesIn(file: string, text: string): (entry: number) => string {
  let offsets: number[] | undefined;
  const locate = locatorFor(file, text);
  return (entry) => {
    offsets ??= parseTree(text)?.children?.map(({ offset }) => offset) ?? [];
    const { line, column } = locate(offsets[entry] ?? 0, offsets[entry] ?? 0);
    return `${file}:${line}:${column}`;
  };
}

function faultIn(entry: Json, key: string, wanted: string): string {
  const found = excerpt(textAt(entry, key), 40);
  return found ? `The ${key} "${found}" is not ${wanted}.` : `There is no ${key}.`;
}

function textAt(value: Json | undefined, key: string): string {
  return normalise(asText(child(value, key) ?? '')).trim();
}

function stepOf(entry: Json, role: Role, type: ActionType): SessionStep {
  const labels = labelsFrom((key) => textAt(child(entry, 'mental_model'), key));
  const sourceOf = (key: string): LabelSource => {
    const source = textAt(child(entry, 'label_sources'), key);
    return Object.hasOwn(SOURCES, source) ? (source as LabelSource) : 'participant';
  };
  const canvas = isStroke({ type }) && textAt(entry, 'map_canvas');
  const accuracy = Number.parseFloat(textAt(entry, 'drawing_accuracy'));
  const args = child(entry, 'args');
  return {
    action: actionOf(entry, role, type),
    labels,
    sources: Object.fromEntries(Object.keys(labels).map((key) => [key, sourceOf(key)])),
    timestamp: textAt(entry, 'timestamp'),
    ...(canvas && { canvas }),
    ...(Number.isFinite(accuracy) && { accuracy }),
    ...(isObject(args) && { args }),
    ...(child(entry, 'simulated') === true && { simulated: true }),
  };
}

function actionOf(entry: Json, role: Role, type: ActionType): Action {
  const extras = ['heard', 'tool', 'error'].filter((key) => typeof child(entry, key) === 'string');
  return {
    by: textAt(entry, 'part') === SUPPORT_PARTS[role] ? SUPPORT_PARTS[role] : role,
    type,
    content: textAt(entry, 'action_content'),
    ...Object.fromEntries(extras.map((key) => [key, textAt(entry, key)])),
  };
}
