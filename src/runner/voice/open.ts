import { isOpenAi } from '../../base/text/server-url';
import { SetupError } from '../../base/text/setup-error';
import { ModelError } from '../../models/chat-model';
import { voiceServer } from '../../models/endpoints';
import type { VoiceSettings } from '../../suite/schema/voice';
import type { Channel, ChannelOptions } from './channel';
import { simulatedChannel } from './simulated';

const WHAT_SPEAKS =
  'OpenAI ends all models of /audio/speech on 6 January 2027. What works: "backend: local", "backend: simulated", or "backend: openai" with the base_url of another speech server.';

/** Throws a `SetupError` that says what to install, before any episode starts. */
export async function openChannel(
  settings: VoiceSettings,
  options: ChannelOptions,
): Promise<Channel> {
  if (settings.backend === 'simulated') return simulatedChannel;
  const server = voiceServer(settings, options.overrides);
  if (settings.backend === 'openai' && !server) {
    options.notify?.('An offline run calls no speech server, so the voice is simulated.');
    return { ...simulatedChannel, backend: 'simulated' };
  }
  if (server && isOpenAi(server.baseUrl) && !settings.speech_model)
    throw new SetupError(`The voice channel has no speech_model. ${WHAT_SPEAKS}`);
  // Audio and the SDK are loaded only by a run that needs them.
  const { audioChannel } = await import('./audio/channel');
  const speech = server
    ? (await import('./openai')).openAiSpeech(settings, server, options)
    : await (await import('./local/speech')).localSpeech(settings, options);
  const channel = audioChannel(speech, settings.language, options.suiteDir);
  await soundCheck(channel, server ? WHAT_SPEAKS : '', options.signal);
  return channel;
}

/** Says a word in each voice, so that one that cannot speak stops the run and not every episode. */
async function soundCheck(channel: Channel, advice: string, signal: AbortSignal): Promise<void> {
  const word = { text: 'Hello.', rate: 1, noise: 0, seed: '', recognise: false };
  try {
    for (const by of ['user', 'agent'] as const) await channel.carry({ ...word, by }, signal);
  } catch (thrown) {
    if (!(thrown instanceof ModelError)) throw thrown;
    throw new SetupError(`The voice channel cannot speak: ${thrown.message} ${advice}`.trim());
  }
}
