import { memoize } from '../../base/data/memoize';
import type { Message } from '../../events/events';
import type { Access } from '../../models/access';
import type { Traffic } from '../../models/traffic';
import type { Persona } from '../../suite/schema/persona';
import { NOISES, type VoiceSettings, voiceSchema } from '../../suite/schema/voice';
import type { Suite } from '../../suite/suite';
import type { Side } from '../../world/domain';

/** The telephone line between the two sides. Each back end is one of these. */
export interface Channel {
  /** Present if it stands in for the back end that the suite names. */
  backend?: 'simulated';
  /** What speaks and what listens, for the record: "espeak-ng, Whisper base". */
  detail?: string;
  /** Rejects with a `ModelError`, or with the signal's reason once that is aborted. */
  carry(utterance: Utterance, signal: AbortSignal): Promise<Pick<Message, 'heard' | 'audio'>>;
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

export interface ChannelOptions extends Access {
  suiteDir: string;
  timeoutSeconds: number;
  traffic: Traffic;
}

export const voiceOf = memoize(
  ({ config }: Suite): VoiceSettings => config.voice ?? voiceSchema.parse({}),
);

/** The customer speaks at their own pace, and their surroundings are loud in both directions. */
export function deliveryOf(by: Side, settings: VoiceSettings, { voice }: Persona) {
  const place = voice?.noise ?? settings.noise ?? 0;
  const noise = typeof place === 'number' ? place : NOISES[place];
  const rate = by === 'user' ? (voice?.rate ?? settings.rate ?? 1) : 1;
  const recognise = by === 'user' || settings.two_way;
  return { recognise, rate, noise: recognise ? noise : 0 };
}
