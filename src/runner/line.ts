import type { Persona } from '../suite/schema/persona';
import { NOISES, type VoiceSettings } from '../suite/schema/voice';
import type { Side } from '../world/domain';
import type { Carried, Channel } from './voice/channel';

/** Carries the words of one voice episode. `position` tells its utterances apart. */
export type Line = (
  by: Side,
  text: string,
  position: number,
  signal: AbortSignal,
) => Promise<Carried>;

/** The customer speaks at their own pace, and their surroundings are loud in both directions. */
export function lineFor(
  channel: Channel,
  settings: VoiceSettings,
  { voice }: Persona,
  seed: string,
): Line {
  const place = voice?.noise ?? settings.noise ?? 0;
  const noise = typeof place === 'number' ? place : NOISES[place];
  const rate = voice?.rate ?? settings.rate ?? 1;
  return (by, text, position, signal) => {
    const recognise = by === 'user' || settings.two_way;
    return channel.carry(
      {
        text,
        by,
        recognise,
        rate: by === 'user' ? rate : 1,
        noise: recognise ? noise : 0,
        seed: `${seed}/${position}`,
      },
      signal,
    );
  };
}
