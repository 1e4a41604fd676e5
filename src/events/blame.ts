import { groupBy } from '../base/data/group';
import type { Location } from '../base/text/location';
import type { Violation } from './readings';

/** What leaving sentences out showed about one failure. */
export interface Blame {
  run: string;
  episode: string;
  task: string;
  /** The task's fingerprint when the samples were taken. */
  fingerprint: string;
  model: string;
  offline: boolean;
  /** The number of the agent's message, what it did there, the kind of violation if that is one, and the episode's `cause`. */
  failure: {
    message: number;
    deed: string;
    kind?: Violation['kind'];
    cause?: string;
    picked?: true;
  };
  outcome: 'found' | 'not-repeated' | 'no-sentence' | 'together' | 'inconclusive' | 'stopped';
  /** Why it stopped. */
  stopped?: string;
  /** The samples with the whole prompt. */
  baseline: { failures: number; trials: number };
  /** Strongest first. */
  causes: Cause[];
  calls: number;
  cost: number | null;
}

export interface Cause extends Location {
  text: string;
  /** The failure's rate with the sentence, less its rate without. */
  effect: number;
  /** Fresh samples each way. */
  trials: number;
  failures: { with: number; without: number };
  p: number;
  /** It says what another sentence says too, and the two were left out together. */
  twin?: { file: string; line: number };
}

/** Of each thing that was searched for, the newest answer, or else the newest try. The failure itself comes first. */
export function standingAmong(blames: readonly Blame[]): Blame[] {
  return [...groupBy(blames, ({ failure }) => `${failure.message} ${failure.deed}`).values()]
    .flatMap((own) => own.findLast(({ outcome }) => outcome !== 'inconclusive') ?? own.slice(-1))
    .reverse()
    .sort((a, b) => Number(a.failure.picked ?? false) - Number(b.failure.picked ?? false));
}
