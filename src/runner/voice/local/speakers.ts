import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../../../base/text/setup-error';
import { ModelError } from '../../../models/chat-model';
import type { Speaker } from '../audio/channel';
import { decodeWav, type Samples } from '../audio/wav';
import { identityOf } from './models';
import type { Program } from './programs';

const ESPEAK_WORDS_A_MINUTE = 160;

export function piperSpeaker(piper: Program, model: string): Speaker {
  // Piper's own variation cannot be seeded, so it is off. Takes differ on the line instead.
  const steady = ['--noise-scale', '0', '--noise-w', '0'];
  return {
    identity: ['piper', identityOf(model)],
    speak: (text, rate, signal) =>
      recorded('piper', (file) =>
        piper(
          ['-m', model, '-f', file, '--length-scale', String(1 / rate), ...steady],
          text,
          signal,
        ),
      ),
  };
}

export function espeakSpeaker(espeak: Program, voice: string): Speaker {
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
