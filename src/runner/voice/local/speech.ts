import { createReadStream } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SetupError } from '../../../base/text/setup-error';
import { ModelError } from '../../../models/chat-model';
import type { VoiceSettings } from '../../../suite/schema/voice';
import type { Speaker, Speech } from '../audio/channel';
import { decodeWav, type Samples } from '../audio/wav';
import type { ChannelOptions } from '../channel';
import { findModel, identityOf, PIPER_VOICE, WHISPER_MODEL } from './models';
import { type Program, program, requirePrograms, THREADS } from './programs';

const VOICES = {
  piper: { user: 'en_US-john-medium', agent: 'en_US-ljspeech-medium' },
  'espeak-ng': { user: 'en-us', agent: 'en-us+f3' },
};

const ESPEAK_WORDS_A_MINUTE = 160;

/** "ggml", as a little-endian number. */
const MAGIC = 'lmgg';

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

function piperSpeaker(piper: Program, model: string): Speaker {
  // Piper's own variation cannot be seeded, so it is off. Takes differ on the line instead.
  const steady = ['--noise-scale', '0', '--noise-w', '0'];
  return {
    identity: ['piper', identityOf(model)],
    speak(text, rate, signal) {
      const style = ['--length-scale', String(1 / rate), ...steady];
      return recorded('piper', (file) => piper(['-m', model, '-f', file, ...style], text, signal));
    },
  };
}

function espeakSpeaker(espeak: Program, voice: string): Speaker {
  // espeak-ng takes a voice's name as the path of a file to read.
  if (!/^\w[\w+-]*$/.test(voice))
    throw new SetupError(`"${voice}" is no espeak-ng voice. \`espeak-ng --voices\` lists them.`);
  return {
    identity: ['espeak-ng', voice],
    speak(text, rate, signal) {
      const speed = String(Math.round(ESPEAK_WORDS_A_MINUTE * rate));
      return recorded('espeak-ng', (file) =>
        espeak(['--stdin', '-b', '1', '-v', voice, '-s', speed, '-w', file], text, signal),
      );
    },
  };
}

/** Both programs write a true WAV header only to a file, since they go back to fill in its length. */
async function recorded(name: string, write: (file: string) => Promise<unknown>): Promise<Samples> {
  const folder = await mkdtemp(join(tmpdir(), 'rehearse-'));
  const file = join(folder, 'speech.wav');
  try {
    await write(file);
    return await readFile(file)
      .then(decodeWav)
      .catch(() => Promise.reject(new ModelError(`${name} made no audio.`)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function whisperListener(whisper: Program, model: string, language: string) {
  if ((await text(createReadStream(model, { end: MAGIC.length - 1 }))) !== MAGIC)
    throw new SetupError(`${model} is not a whisper.cpp model. Replace it with a ggml file.`);
  // A beam of one is what a recogniser on a live call has time for.
  const decoding = ['--language', language, '--beam-size', '1', '--best-of', '1'];
  const output = ['--no-timestamps', '--no-prints'];
  const args = ['--model', model, '--threads', String(THREADS), ...decoding, ...output];
  return {
    identity: ['whisper.cpp', identityOf(model), decoding],
    listen: (file: string, signal: AbortSignal) => whisper([...args, '--file', file], '', signal),
  };
}
