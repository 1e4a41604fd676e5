import { keyFor } from '../models/connect';
import { choose, type Endpoint, type Overrides } from '../models/endpoints';
import type { VoiceSettings } from '../suite/schema/voice';
import type { Speech } from './audio/channel';
import type { Channel, ChannelOptions } from './channel';
import { simulatedChannel } from './simulated/channel';
import { soundCheck } from './sound-check';

export type { ChannelOptions };

/** The server that the channel will send a key to, if there is one. */
export function voiceServer(settings: VoiceSettings, overrides: Overrides): Endpoint | undefined {
  if (settings.backend !== 'openai') return undefined;
  const { base_url, api_key_env, speech_model: name = 'tts-1' } = settings;
  // As with a judge, --model and --base-url are about the agent and leave this server alone.
  const { defaultBaseUrl } = overrides;
  const given = { ...(base_url && { base_url }), ...(api_key_env && { api_key_env }) };
  // The name goes in afterwards, since no speech model is the offline stand-in.
  const server = choose({ name: 'speech', ...given }, { defaultBaseUrl });
  return { ...(server as Endpoint), name };
}

/** Throws a `SetupError` that says what to install, before any episode starts. */
export async function openChannel(
  settings: VoiceSettings,
  options: ChannelOptions,
): Promise<Channel> {
  if (settings.backend === 'simulated') return simulatedChannel;
  // Audio and the SDK are loaded only by a run that needs them.
  const { audioChannel } = await import('./audio/channel');
  const { audioCache } = await import('./audio/cache');
  const speech = await openSpeech(settings, options);
  const channel = audioChannel(speech, settings.language, audioCache(options.suiteDir));
  await soundCheck(channel, options.signal);
  return channel;
}

async function openSpeech(settings: VoiceSettings, options: ChannelOptions): Promise<Speech> {
  const server = voiceServer(settings, options.overrides);
  if (!server) return (await import('./local/speech')).localSpeech(settings, options);
  const key = keyFor(server, options.keys);
  return (await import('./openai')).openAiSpeech(settings, server, key, options.timeoutSeconds);
}
