import { asText, isList, isObject, type Json, type JsonObject } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { mentionsIn } from '../../base/words/mentions';
import { type Fact, factsAskedIn, labelled } from '../facts';
import type { View } from '../participant';
import type { PlannedEpisode } from '../plan';
import { valueIn } from './hearing';

/** What the offline agent has taken down of each fact, and where in its view it last did. */
export type Notebook = ReadonlyMap<Fact, { value: string; at: number }>;

/** The notebook is made anew for each move, so what was found in each text is kept for the episode. */
const readingsOf = memoize(
  (_episode: PlannedEpisode) => new Map<string, readonly (string | undefined)[]>(),
);

export function notebookOf(view: View, facts: readonly Fact[], episode: PlannedEpisode): Notebook {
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
  const records = view.flatMap((entry) =>
    entry.type === 'result' && entry.ok ? asText(entry.output) : [],
  );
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

/** The customer's facts that stand in these arguments. */
export function factsIn(args: JsonObject, facts: readonly Fact[]): Fact[] {
  const needed = labelled(args).map(({ value }) => value.toLowerCase());
  return facts.filter(({ value }) => needed.includes(value.toLowerCase()));
}

/** The reference's arguments, with each misheard fact as it was heard. */
export function asHeard(args: JsonObject, notebook: Notebook): JsonObject {
  const misheard = [...notebook].filter(([fact, { value }]) => fact.value !== value);
  const rewrite = (given: Json): Json => {
    if (isList(given)) return given.map(rewrite);
    if (isObject(given)) return asHeard(given, notebook);
    const [, note] =
      misheard.find(([{ value }]) => value.toLowerCase() === String(given).toLowerCase()) ?? [];
    if (!note) return given;
    return typeof given === 'number' && Number.isFinite(Number(note.value))
      ? Number(note.value)
      : note.value;
  };
  return Object.fromEntries(Object.entries(args).map(([name, given]) => [name, rewrite(given)]));
}
