import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import { asText, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { holdsSpoken, mentions, mentionsIn } from '../../base/words/mentions';
import { nearestSound, soundOf, spokenWords } from '../../base/words/spoken';
import { type Fact, factsAskedIn, isCode } from '../facts';
import { resultsIn, type View } from '../participant';
import type { PlannedEpisode } from '../plan';

/** What the offline agent has made of each fact, and where in its view it last heard it. */
type HeardFacts = ReadonlyMap<Fact, { value: string; at: number }>;

/** Past this share of its letters, a value is not misheard but missed. */
const MAX_WRONG = 0.4;

/** The facts are gathered anew for each move, so what was found in each text is kept for the episode. */
const readingsOf = memoize(
  (_episode: PlannedEpisode) => new Map<string, readonly (string | undefined)[]>(),
);

export function heardFacts(view: View, facts: readonly Fact[], episode: PlannedEpisode) {
  const readings = readingsOf(episode);
  const notes = new Map<Fact, { value: string; at: number }>();
  for (const [at, entry] of view.entries()) {
    // A script answers no questions, so there a value from a tool has to do.
    const fromTool = entry.type === 'result' && episode.scenario.user.script && entry.ok;
    const text = entry.type === 'heard' ? entry.text : fromTool ? asText(entry.output) : '';
    if (!text) continue;
    const before = view[at - 1];
    const question = before?.type === 'message' ? before.said : '';
    const byEar = episode.modality === 'voice' && !fromTool;
    const key = `${byEar}\0${question}\0${text}`;
    const values =
      readings.get(key) ?? (byEar ? heardIn(text, question, facts) : writtenIn(text, facts));
    readings.set(key, values);
    for (const [index, fact] of facts.entries()) {
      const value = values[index];
      if (value) notes.set(fact, { value, at });
    }
  }
  const records = resultsIn(view).flatMap(({ ok, output }) => (ok ? asText(output) : []));
  const isOnRecord = (value: string) => records.some((record) => record.includes(value));
  // "Misoula" is plainly the Missoula that a tool has shown.
  for (const [{ value }, note] of notes) {
    if (note.value !== value && isOnRecord(value) && !isOnRecord(note.value)) note.value = value;
  }
  return notes;
}

function heardIn(text: string, question: string, facts: readonly Fact[]) {
  const expected = [...factsAskedIn(text, facts), ...factsAskedIn(question, facts)];
  return facts.map((fact) => valueIn(text, fact, facts, expected.includes(fact)));
}

function writtenIn(text: string, facts: readonly Fact[]) {
  const isMentioned = mentionsIn(text);
  return facts.map(({ value }) => (isMentioned(value) ? value : undefined));
}

/** The reference's arguments, with each misheard fact as it was heard. */
export function asHeard(args: JsonObject, heard: HeardFacts): JsonObject {
  const misheard = [...heard].filter(([fact, { value }]) => fact.value !== value);
  const rewrite = (given: Json): Json => {
    if (isList(given)) return given.map(rewrite);
    if (isObject(given)) return asHeard(given, heard);
    const [, note] =
      misheard.find(([{ value }]) => value.toLowerCase() === String(given).toLowerCase()) ?? [];
    if (!note) return given;
    return typeof given === 'number' && Number.isFinite(Number(note.value))
      ? Number(note.value)
      : note.value;
  };
  return Object.fromEntries(Object.entries(args).map(([name, given]) => [name, rewrite(given)]));
}

/**
 * What a listener who knows the form of a value would write down from `text`: the value itself,
 * a near miss, or nothing. A word is taken for a name only where one is `expected`.
 */
export function valueIn(
  text: string,
  fact: Fact,
  facts: readonly Fact[],
  expected: boolean,
): string | undefined {
  const { value } = fact;
  const [words, sound] = [spokenWords(text), soundOf(value)];
  if (holdsSpoken(text, words, value, sound) || mentions(text, value)) return value;
  if (!expected && !isCode(value)) return undefined;
  const near = nearestSound(words, sound, Math.floor(sound.length * MAX_WRONG));
  if (!near) return undefined;
  const fitsAnother = facts.some(
    (other) => other !== fact && nearestSound([near.sound], soundOf(other.value), near.edits - 1),
  );
  if (fitsAnother) return undefined;
  return isProse(fact) ? value : inFormOf(value, near.sound);
}

/** Words such as a reason, of which the sense is enough. Names and codes must be exact. */
export function isProse({ value }: Fact): boolean {
  return /^[\p{Ll} ]+$/u.test(value) && value.includes(' ');
}

/** Writes `sound` with the signs and the case of `value`: "w18952" like "#W18352" is "#W18952". */
function inFormOf(value: string, sound: string): string {
  const [lead = ''] = /^[^\p{L}\p{N}@]*/u.exec(value) ?? [];
  // Each piece is a letter and the signs after it.
  const pieces = value.slice(lead.length).split(/(?=[\p{L}\p{N}@])/u);
  const letterOf = (piece: string) => ([...piece][0] ?? '').toLowerCase();
  const upper = value === value.toUpperCase();
  let [written, signs] = [lead, ''];
  const parts = diffArrays(pieces.map(letterOf), [...withAtSign(sound, value)]);
  for (const { value: letters, added, removed } of parts) {
    if (added) {
      written += upper ? letters.join('').toUpperCase() : letters.join('');
      continue;
    }
    const own = pieces.splice(0, letters.length).join('');
    if (removed) signs += own.replace(/[\p{L}\p{N}@]/gu, '');
    else [written, signs] = [written + signs + own, ''];
  }
  return written + signs;
}

/** The sign goes where the two halves of the address fit best, since its "at" may be misheard or lost. */
function withAtSign(sound: string, value: string): string {
  const sign = value.indexOf('@');
  if (sign < 0) return sound;
  const [name, domain] = [soundOf(value.slice(0, sign)), soundOf(value.slice(sign + 1))];
  let best = { written: sound, edits: Number.POSITIVE_INFINITY };
  // Of equal fits the first wins, so a word as long as "at" is tried first.
  for (const length of [2, 1, 0]) {
    for (let start = 0; start + length <= sound.length; start++) {
      const [before, after] = [sound.slice(0, start), sound.slice(start + length)];
      const word = sound.slice(start, start + length);
      const edits = distance(before, name) + distance(after, domain) + distance(word, 'at');
      if (edits < best.edits) best = { written: `${before}@${after}`, edits };
    }
  }
  return best.written;
}
