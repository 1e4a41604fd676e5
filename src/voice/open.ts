import type { KeySource } from '../models/connect';
import type { Endpoint, Overrides } from '../models/endpoints';
import type { VoiceSettings } from '../suite/schema/voice';
import { SetupError } from '../text/setup-error';
import type { Channel } from './channel';
import { simulatedChannel } from './simulated/channel';

export interface ChannelOptions {
  suiteDir: string;
  overrides: Overrides;
  keys: KeySource;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Tells the user of a long wait, such as a download. */
  notify(message: string): void;
}

/** The server that the channel will send a key to, if there is one. */
export function voiceServer(_settings: VoiceSettings, _overrides: Overrides): Endpoint | undefined {
  return undefined;
}

/** Throws a `SetupError` that says what to install, before any episode starts. */
export async function openChannel(
  settings: VoiceSettings,
  _options: ChannelOptions,
): Promise<Channel> {
  if (settings.backend === 'simulated') return simulatedChannel;
  throw new SetupError(`The ${settings.backend} voice back end is not available.`);
}
