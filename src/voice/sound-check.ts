import { ModelError } from '../models/chat-model';
import { SetupError } from '../text/setup-error';
import type { Channel } from './channel';

/** Says a word in each voice, so that one that cannot speak stops the run and not every episode. */
export async function soundCheck(channel: Channel, signal: AbortSignal): Promise<void> {
  const word = { text: 'Hello.', rate: 1, noise: 0, seed: '', recognise: false };
  try {
    for (const by of ['user', 'agent'] as const) await channel.carry({ ...word, by }, signal);
  } catch (thrown) {
    if (!(thrown instanceof ModelError)) throw thrown;
    throw new SetupError(`The voice channel cannot speak: ${thrown.message}`);
  }
}
