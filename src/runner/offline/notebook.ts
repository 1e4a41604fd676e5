import { asText, isList, isObject, type Json, type JsonObject } from '../../data/json';
import { mentions } from '../../text/mentions';
import { type Fact, factsAskedIn, labelled } from '../facts';
import type { View } from '../participant';
import type { PlannedEpisode } from '../plan';
import { valueIn } from './hearing';

/** What the offline agent has taken down of each fact, and where in its view it last did. */
export type Notebook = ReadonlyMap<Fact, { value: string; at: number }>;

export function notebookOf(
  view: View,
  facts: readonly Fact[],
  { scenario, modality }: PlannedEpisode,
): Notebook {
  const notes = new Map<Fact, { value: string; at: number }>();
  for (const [at, entry] of view.entries()) {
    // A script answers no questions, so there a value from a tool has to do.
    const fromTool = entry.type === 'result' && scenario.user.script && entry.ok;
    const text = entry.type === 'heard' ? entry.text : fromTool ? asText(entry.output) : '';
    if (!text) continue;
    const question = view[at - 1];
    const expected = [text, question?.type === 'message' ? question.said : ''].flatMap((words) =>
      modality === 'voice' ? factsAskedIn(words, facts) : [],
    );
    for (const fact of facts) {
      const value =
        modality === 'voice' && !fromTool
          ? valueIn(text, fact, facts, expected.includes(fact))
          : mentions(text, fact.value) && fact.value;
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
