import { keyFor } from '../models/connect';
import type { Endpoint } from '../models/endpoints';
import type { VoiceSettings } from '../suite/schema/voice';
import type { Speech } from './audio/channel';
import type { Channel, ChannelOptions } from './channel';
import { voiceServer } from './server';
import { simulatedChannel } from './simulated/channel';
import { soundCheck } from './sound-check';

/** Throws a `SetupError` that says what to install, before any episode starts. */
export async function openChannel(
  settings: VoiceSettings,
  options: ChannelOptions,
): Promise<Channel> {
  if (settings.backend === 'simulated') return simulatedChannel;
  const server = voiceServer(settings, options.overrides);
  if (settings.backend === 'openai' && !server) {
    options.notify('An offline run calls no speech server, so the voice is simulated.');
    return { ...simulatedChannel, backend: 'simulated' };
  }
  // Audio and the SDK are loaded only by a run that needs them.
  const { audioChannel } = await import('./audio/channel');
  const { audioCache } = await import('./audio/cache');
  const speech = await openSpeech(settings, server, options);
  const channel = audioChannel(speech, settings.language, audioCache(options.suiteDir));
  await soundCheck(channel, options.signal);
  return channel;
}

async function openSpeech(
  settings: VoiceSettings,
  server: Endpoint | undefined,
  options: ChannelOptions,
): Promise<Speech> {
  if (!server) return (await import('./local/speech')).localSpeech(settings, options);
  const key = keyFor(server, options.keys);
  return (await import('./openai')).openAiSpeech(settings, server, key, options);
}
