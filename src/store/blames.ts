import type { Blame } from '../events/blame';
import { type Notes, readNotes, storeNote } from './notes';

const CAUSES: Notes = { name: 'causes', version: 1 };

/** A search that was cut short is not kept, so that it cannot hide one that finished. */
export function storeBlame(suiteDir: string, blame: Blame): void {
  if (blame.outcome !== 'stopped') storeNote(suiteDir, CAUSES, blame);
}

/** Oldest first. */
export function readBlames(suiteDir: string): Promise<Blame[]> {
  return readNotes<Blame>(suiteDir, CAUSES, 'failure');
}
