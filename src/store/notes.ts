import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { child } from '../base/data/json';
import { fits, type Shape } from '../base/data/shape';
import { secrets } from '../base/text/secrets';
import { SetupError } from '../base/text/setup-error';
import { type Blame, blame } from '../events/blame';
import { type Mutation, mutation } from '../events/guard';
import { type Correction, correction } from '../events/mental-model';
import { AppendLog } from './append-log';
import { parseLine } from './lines';
import { storeDir } from './paths';

/** A file of what was learnt about runs after they ended, a line for each note. */
interface Notes<Note = unknown> {
  /** The file's name without its ending, and the word for its notes. */
  name: string;
  /** Raised only with a migration: stored notes must open in every later release. */
  version: number;
  shape: Shape<Note>;
}

const CAUSES = { name: 'causes', version: 1, shape: blame };
const GUARDS = { name: 'guards', version: 1, shape: mutation };
const LABELS = { name: 'labels', version: 1, shape: correction };

/** A key's quotation mark in UTF-16, read as UTF-8. The NULs that a crash leaves come in one run. */
const UNMARKED_QUOTE = '\0"\0';

const fileOf = (suiteDir: string, { name }: Notes) => join(storeDir(suiteDir), `${name}.jsonl`);

export function storeNote(suiteDir: string, notes: Notes, note: object): void {
  const file = fileOf(suiteDir, notes);
  // A line of UTF-8 at its end could not be read back.
  if (existsSync(file) && getBOMEncoding(readFileSync(file))?.startsWith('utf-16'))
    throw new SetupError(`${file} has been saved as UTF-16. Save it as UTF-8 to add to it.`);
  const log = new AppendLog(suiteDir, file);
  // The break in front parts it from any line that a crash cut short.
  log.append(
    `\n${JSON.stringify({ version: notes.version, ...secrets.hide(note), at: new Date().toISOString() })}\n`,
  );
  log.close();
}

/** Oldest first. A line that is damaged is passed over. */
export async function readNotes<Note>(suiteDir: string, notes: Notes<Note>): Promise<Note[]> {
  const file = fileOf(suiteDir, notes);
  const bytes = await readFile(file).catch(() => new Uint8Array());
  // Unlike `decode`, this refuses nothing, so a character that a crash cut spoils only its own line.
  const text = legacyHookDecode(bytes);
  if (text.includes(UNMARKED_QUOTE))
    throw new SetupError(`${file} seems to be UTF-16 without a byte-order mark. Save it as UTF-8.`);
  const lines = text.split(/[\r\n]/).map(parseLine);
  const versions = lines.map((line) => child(line, 'version'));
  const later = versions.find((one) => typeof one === 'number' && one > notes.version);
  if (later)
    throw new SetupError(
      `${file} has ${notes.name} of format version ${later}. Update Rehearse to read them.`,
    );
  return lines.flatMap((line, at) =>
    versions[at] === notes.version && fits(notes.shape, line) ? [line] : [],
  );
}

/** A search that was cut short is not kept, so that it cannot hide one that finished. */
export function storeBlame(suiteDir: string, blame: Blame): void {
  if (blame.outcome !== 'stopped') storeNote(suiteDir, CAUSES, blame);
}

/** Oldest first. */
export async function readBlames(suiteDir: string): Promise<Blame[]> {
  return (await readNotes(suiteDir, CAUSES)).filter(({ outcome }) => outcome !== 'stopped');
}

export function storeMutation(suiteDir: string, mutation: Mutation): void {
  if (mutation.sentences.length > 0) storeNote(suiteDir, GUARDS, mutation);
}

/** Oldest first. */
export function readMutations(suiteDir: string): Promise<Mutation[]> {
  return readNotes(suiteDir, GUARDS);
}

export function storeCorrection(suiteDir: string, correction: Correction): void {
  storeNote(suiteDir, LABELS, correction);
}

/** The user's labels for a suite's runs: the latest for each action. */
export async function readCorrections(suiteDir: string): Promise<Correction[]> {
  const latest = new Map<string, Correction>();
  for (const { run, episode, action, labels } of await readNotes(suiteDir, LABELS))
    latest.set(JSON.stringify([run, episode, action]), { run, episode, action, labels });
  return [...latest.values()].filter(({ labels }) => Object.keys(labels).length > 0);
}
