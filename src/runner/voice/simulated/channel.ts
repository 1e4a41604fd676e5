import type { Channel } from '../channel';
import { mishear } from './mishear';

/** Makes a recogniser's kind of mistakes in the text itself, with no audio. */
export const simulatedChannel: Channel = {
  async carry(utterance, signal) {
    signal.throwIfAborted();
    return { heard: utterance.recognise ? mishear(utterance) : utterance.text };
  },
};
