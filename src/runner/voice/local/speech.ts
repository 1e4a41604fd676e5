import { basename } from 'node:path';
import type { VoiceSettings } from '../../../suite/schema/voice';
import type { Speech } from '../audio/channel';
import type { ChannelOptions } from '../channel';
import { findModel, PIPER_VOICE, WHISPER_MODEL } from './models';
import { program, requirePrograms } from './programs';
import { espeakSpeaker, piperSpeaker } from './speakers';
import { whisperListener } from './whisper';

const VOICES = {
  piper: { user: 'en_US-john-medium', agent: 'en_US-ljspeech-medium' },
  'espeak-ng': { user: 'en-us', agent: 'en-us+f3' },
};

/** Speech made and recognised by programs on this machine. */
export async function localSpeech(
  settings: VoiceSettings,
  options: ChannelOptions,
): Promise<Speech> {
  const { synthesiser, language, model_folder: folder, recognition_model = 'base' } = settings;
  // Programs come first, so that nobody waits for a download that they cannot use.
  requirePrograms([synthesiser, 'whisper-cli']);
  const speak = program(synthesiser, options.timeoutSeconds);
  const speaker = async (voice: string) =>
    synthesiser === 'piper'
      ? piperSpeaker(speak, await findModel(PIPER_VOICE, voice, folder, options))
      : espeakSpeaker(speak, voice);

  const model = await findModel(WHISPER_MODEL, recognition_model, folder, options);
  const whisper = program('whisper-cli', options.timeoutSeconds);
  return {
    detail: `${synthesiser}, Whisper ${basename(model, '.bin').replace(/^ggml-/, '')}`,
    listener: await whisperListener(whisper, model, language),
    speakers: {
      user: await speaker(settings.customer_voice ?? VOICES[synthesiser].user),
      agent: await speaker(settings.agent_voice ?? VOICES[synthesiser].agent),
    },
  };
}
