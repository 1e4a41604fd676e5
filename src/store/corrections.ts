import { type Correction, correction } from '../events/mind/correction';
import { readNotes, storeNote } from './notes';

const LABELS = { name: 'labels', version: 1, shape: correction };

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
