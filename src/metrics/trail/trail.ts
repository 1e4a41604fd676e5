import type { JsonObject } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { holdsSpoken } from '../../base/words/holds-value';
import { soundOf, spokenWords } from '../../base/words/spoken';
import type { CriticalField, EpisodeEvent, Message } from '../../events/events';
import { wordsOf } from '../../events/words';
import { isOnlyInHandle } from './handles';
import { fieldsAskedIn } from './requests';
import { type FieldInCall, usesIn } from './uses';

/** One thing that happened to a task's critical fields. `event` is its place in the episode. */
export type TrailStep = { event: number } & (
  | { type: 'told'; message: Message; fields: readonly Telling[] }
  | { type: 'asked'; fields: readonly { field: CriticalField; needed: boolean }[] }
  | {
      type: 'called';
      tool: string;
      args: JsonObject;
      ok: boolean;
      fields: readonly (FieldInCall & { guessed: boolean })[];
    }
);

export type Told = Extract<TrailStep, { type: 'told' }>;
export type Called = Extract<TrailStep, { type: 'called' }>;

export interface Telling {
  field: CriticalField;
  heardRight: boolean;
  /** The customer had given it before. */
  again: boolean;
}

/** Follows each field from the customer's mouth to the agent's calls. Most metrics count along this. */
export function trailOf(
  events: readonly EpisodeEvent[],
  critical: readonly CriticalField[],
  writes: readonly string[],
): TrailStep[] {
  const trail: TrailStep[] = [];
  const told = new Set<CriticalField>();
  const heard = new Set<CriticalField>();
  /** A call has succeeded with these, so the agent has them whatever it hears later. */
  const proven = new Set<CriticalField>();
  const isWanting = (field: CriticalField) => !heard.has(field) && !proven.has(field);
  let latest: readonly CriticalField[] = [];

  for (const [event, one] of events.entries()) {
    if (one.type === 'result' && one.by === 'agent') {
      const fields = usesIn(one, event, events, critical).map((use) =>
        Object.assign(use, { guessed: isWanting(use.field) }),
      );
      for (const { field, right } of fields) if (right && one.ok) proven.add(field);
      trail.push({ type: 'called', event, tool: one.tool, args: one.args, ok: one.ok, fields });
    }
    if (one.type !== 'message' || !one.said) continue;
    if (one.by === 'agent') {
      const asked =
        critical.length > 0 ? fieldsAskedIn(one.said, critical, latest, isWanting, writes) : [];
      trail.push({
        type: 'asked',
        event,
        fields: asked.map((field) => ({ field, needed: isWanting(field) })),
      });
    } else {
      const words = critical.length > 0 ? wordsOf(one) : undefined;
      latest = fieldsAmong(one.said, critical, words?.said);
      const arrived =
        one.heard === one.said ? latest : fieldsAmong(one.heard, latest, words?.heard);
      const fields = latest.map((field) => ({
        field,
        heardRight: arrived.includes(field),
        again: told.has(field),
      }));
      for (const { field, heardRight } of fields) {
        told.add(field);
        heard[heardRight ? 'add' : 'delete'](field);
      }
      trail.push({ type: 'told', event, message: one, fields });
    }
  }
  return trail;
}

const soundOfField = memoize(({ value }: CriticalField) => soundOf(value));

/** The fields that a text gives. "Ada" is not given by ada@example.com. */
export function fieldsIn(text: string, fields: readonly CriticalField[]): CriticalField[] {
  return fields.length > 0 ? fieldsAmong(text, fields, spokenWords(text)) : [];
}

function fieldsAmong(
  text: string,
  fields: readonly CriticalField[],
  words: readonly string[] = [],
): CriticalField[] {
  const held = fields.filter((field) => holdsSpoken(text, words, field.value, soundOfField(field)));
  return held.filter((field) => !isOnlyInHandle(field, text, held));
}
