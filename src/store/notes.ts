import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { child, isObject, parseJson } from '../data/json';
import { SetupError } from '../text/setup-error';
import { AppendLog } from './append-log';
import { storeOf } from './paths';

/** A file of what was learnt about runs after they ended, a line for each note. */
export interface Notes {
  /** The file's name without its ending, and the word for its notes. */
  name: string;
  /** Raised only with a migration: stored notes must open in every later release. */
  version: number;
}

const fileOf = (suiteDir: string, { name }: Notes) => join(storeOf(suiteDir), `${name}.jsonl`);

export function storeNote(suiteDir: string, notes: Notes, note: object): void {
  const log = new AppendLog(suiteDir, fileOf(suiteDir, notes));
  // The break in front parts it from any line that a crash cut short.
  log.append(
    `\n${JSON.stringify({ version: notes.version, ...note, at: new Date().toISOString() })}\n`,
  );
  log.close();
}

/** Oldest first. A line without the key `needed` is damaged, and is passed over. */
export async function readNotes<Note>(
  suiteDir: string,
  notes: Notes,
  needed: keyof Note & string,
): Promise<Note[]> {
  const file = fileOf(suiteDir, notes);
  const text = await readFile(file, 'utf8').catch(() => '');
  const lines = text
    .split('\n')
    .map(parseJson)
    .filter((line) => isObject(child(line, needed)));
  const foreign = lines.find((line) => child(line, 'version') !== notes.version);
  if (foreign)
    throw new SetupError(
      `${file} has ${notes.name} of format version ${child(foreign, 'version')}. Update Rehearse to read them.`,
    );
  return lines as Note[];
}
