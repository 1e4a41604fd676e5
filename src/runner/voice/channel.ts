import type { KeySource } from '../../models/access';
import type { Overrides } from '../../models/endpoints';
import type { Traffic } from '../../models/traffic';
import type { Side } from '../../world/domain';

/** The telephone line between the two sides. Each back end is one of these. */
export interface Channel {
  /** Present if it stands in for the back end that the suite names. */
  backend?: 'simulated';
  /** What speaks and what listens, for the record: "espeak-ng, Whisper base". */
  detail?: string;
  /** Rejects with a `ModelError`, or with the signal's reason once that is aborted. */
  carry(utterance: Utterance, signal: AbortSignal): Promise<Carried>;
}

export interface Utterance {
  text: string;
  by: Side;
  /** Speed of speech, where 1 is usual. */
  rate: number;
  /** From 0, a quiet room, to 1. */
  noise: number;
  /** All that is random in one utterance derives from this. */
  seed: string;
  /** If false the text is only spoken, and is heard as it was said. */
  recognise: boolean;
}

export interface Carried {
  heard: string;
  /** The name of a WAV file in the suite's audio cache. */
  audio?: string;
}

export interface ChannelOptions {
  suiteDir: string;
  overrides: Overrides;
  keys: KeySource;
  timeoutSeconds: number;
  traffic: Traffic;
  signal: AbortSignal;
  /** Tells the user of a long wait, such as a download. */
  notify(message: string): void;
}
