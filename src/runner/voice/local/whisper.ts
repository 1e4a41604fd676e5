import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { SetupError } from '../../../base/text/setup-error';
import type { Listener } from '../audio/channel';
import { identityOf } from './models';
import { type Program, THREADS } from './programs';

/** "ggml", as a little-endian number. */
const MAGIC = 'lmgg';

export async function whisperListener(
  whisper: Program,
  model: string,
  language: string,
): Promise<Listener> {
  if ((await text(createReadStream(model, { end: MAGIC.length - 1 }))) !== MAGIC)
    throw new SetupError(`${model} is not a whisper.cpp model. Replace it with a ggml file.`);
  // A beam of one is what a recogniser on a live call has time for.
  const decoding = ['--language', language, '--beam-size', '1', '--best-of', '1'];
  const output = ['--no-timestamps', '--no-prints'];
  const args = ['--model', model, '--threads', String(THREADS), ...decoding, ...output];
  return {
    identity: ['whisper.cpp', identityOf(model), decoding],
    listen: (file, signal) => whisper([...args, '--file', file], '', signal),
  };
}
