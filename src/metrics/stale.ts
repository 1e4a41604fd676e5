import type { Blame } from '../events/blame';
import type { Modality } from '../suite/selection';
import type { Digest } from './summary';

/** A fingerprint of each thing that an episode depends on. A task or persona with an error has none. */
export interface Fingerprints {
  /** Of the prompt, the domain and the settings. */
  suite: Partial<Record<Modality, string>>;
  tasks: Readonly<Record<string, string | undefined>>;
  personas: Readonly<Record<string, string | undefined>>;
}

type Played = Pick<Digest, 'task' | 'persona' | 'modality' | 'fingerprint'>;

export function episodeFingerprint(
  { task, persona, modality }: Played,
  { suite, tasks, personas }: Fingerprints,
): string {
  return `${suite[modality]} ${tasks[task ?? '']} ${personas[persona]}`;
}

/** One turn of the agent's, played again after the same words, depends on no persona and no voice. */
export function turnFingerprint(task: string, { suite, tasks }: Fingerprints): string {
  return `${suite.text} ${tasks[task]}`;
}

/** Whether something that the episode depends on has been edited since. One that was not played here never is. */
export function isStale(played: Played, now: Fingerprints): boolean {
  return played.fingerprint !== undefined && played.fingerprint !== episodeFingerprint(played, now);
}

/** The same of a search for a cause. */
export function isStaleCause({ task, fingerprint }: Blame, now: Fingerprints): boolean {
  return fingerprint !== turnFingerprint(task, now);
}
