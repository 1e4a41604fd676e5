import { type Blame, blame } from '../events/blame';
import { readNotes, storeNote } from './notes';

const CAUSES = { name: 'causes', version: 1, shape: blame };

/** A search that was cut short is not kept, so that it cannot hide one that finished. */
export function storeBlame(suiteDir: string, blame: Blame): void {
  if (blame.outcome !== 'stopped') storeNote(suiteDir, CAUSES, blame);
}

/** Oldest first. */
export async function readBlames(suiteDir: string): Promise<Blame[]> {
  return (await readNotes(suiteDir, CAUSES)).filter(({ outcome }) => outcome !== 'stopped');
}
