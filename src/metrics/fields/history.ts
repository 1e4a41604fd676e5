import type { JsonObject } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { holdsSpoken, holdsValue } from '../../base/words/mentions';
import { findSound, holdsSound, soundOf, spokenWords } from '../../base/words/spoken';
import type { CriticalField, EpisodeEvent, Message } from '../../events/events';
import { wordsOf } from '../../events/run';
import { fieldsAskedIn } from './requests';
import { type FieldInCall, usesIn } from './uses';

/** One thing that happened to a task's critical fields. `event` is its place in the episode. */
export type FieldStep = { event: number } & (
  | { type: 'given'; message: Message; fields: readonly GivenField[] }
  | { type: 'asked'; fields: readonly { field: CriticalField; needed: boolean }[] }
  | {
      type: 'called';
      tool: string;
      args: JsonObject;
      ok: boolean;
      fields: readonly (FieldInCall & { guessed: boolean })[];
    }
);

interface GivenField {
  field: CriticalField;
  heardRight: boolean;
  /** The customer had given it before. */
  again: boolean;
}

export type GivenStep = Extract<FieldStep, { type: 'given' }>;
export type CalledStep = Extract<FieldStep, { type: 'called' }>;

/** A handle is an email address or an id such as ada_lovelace_12, which is made of other values. */
const HANDLE = /[\p{L}\p{N}][@_][\p{L}\p{N}]/u;
const MAY_HAVE_HANDLE = /[@_]| dot /;
const WRITTEN = /[\p{L}\p{N}._+@-]+/gu;
const SPOKEN_EMAIL = /\b\w+(?: (?:dot|underscore) \w+){0,4} at \w+ dot \w+/g;

const soundOfField = memoize(({ value }: CriticalField) => soundOf(value));

/** Follows each field from the customer's mouth to the agent's calls. Most metrics count along this. */
export function fieldHistory(
  events: readonly EpisodeEvent[],
  critical: readonly CriticalField[],
  writes: readonly string[],
): FieldStep[] {
  const history: FieldStep[] = [];
  const given = new Set<CriticalField>();
  const heard = new Set<CriticalField>();
  /** A call has succeeded with these, so the agent has them whatever it hears later. */
  const proven = new Set<CriticalField>();
  const isMissing = (field: CriticalField) => !heard.has(field) && !proven.has(field);
  let latest: readonly CriticalField[] = [];

  for (const [event, one] of events.entries()) {
    if (one.type === 'result' && one.by === 'agent' && !one.handsTo) {
      const fields = usesIn(one, event, events, critical).map((use) =>
        Object.assign(use, { guessed: isMissing(use.field) }),
      );
      for (const { field, right } of fields) if (right && one.ok) proven.add(field);
      history.push({ type: 'called', event, tool: one.tool, args: one.args, ok: one.ok, fields });
    }
    if (one.type !== 'message' || !one.said) continue;
    if (one.by === 'agent') {
      const asked =
        critical.length > 0 ? fieldsAskedIn(one.said, critical, latest, isMissing, writes) : [];
      const fields = asked.map((field) => ({ field, needed: isMissing(field) }));
      history.push({ type: 'asked', event, fields });
    } else {
      const words = critical.length > 0 ? wordsOf(one) : undefined;
      latest = fieldsAmong(one.said, critical, words?.said);
      const arrived =
        one.heard === one.said ? latest : fieldsAmong(one.heard, latest, words?.heard);
      const fields = latest.map((field) => ({
        field,
        heardRight: arrived.includes(field),
        again: given.has(field),
      }));
      for (const { field, heardRight } of fields) {
        given.add(field);
        heard[heardRight ? 'add' : 'delete'](field);
      }
      history.push({ type: 'given', event, message: one, fields });
    }
  }
  return history;
}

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

/** Whether `text` holds the field only as a part of a handle. `held` are all the fields that it holds. */
function isOnlyInHandle(
  { value }: CriticalField,
  text: string,
  held: readonly CriticalField[],
): boolean {
  if (HANDLE.test(value)) return false;
  const rest = MAY_HAVE_HANDLE.test(text) ? withoutHandles(text, value.toLowerCase()) : text;
  if (rest !== text && !holdsValue(rest, value)) return true;
  // A handle that is spelt out has no form to know it by, but a critical one has a known sound.
  const around = held.filter(
    (other) => HANDLE.test(other.value) && other.value.toLowerCase().includes(value.toLowerCase()),
  );
  if (around.length === 0) return false;
  const words = spokenWords(rest);
  const before = words.length;
  for (const handle of around) {
    const run = findSound(words, soundOf(handle.value));
    if (run) words.splice(run.start, run.end - run.start);
  }
  return words.length < before && !holdsSound(words, soundOf(value));
}

/** Drops those that have `part` in them. A word stays in the place of each, so that the numbers around it do not join. */
function withoutHandles(text: string, part: string): string {
  const drop = (handle: string) => (handle.toLowerCase().includes(part) ? 'xxx' : handle);
  return text
    .replace(WRITTEN, (word) => (HANDLE.test(word) ? drop(word) : word))
    .replace(SPOKEN_EMAIL, drop);
}
