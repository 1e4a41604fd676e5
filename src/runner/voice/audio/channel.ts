import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fingerprint } from '../../../base/data/fingerprint';
import { randomFrom } from '../../../base/data/random';
import { audioDir, ensureStore } from '../../../store/paths';
import { replaceFile } from '../../../store/replace-file';
import type { Side } from '../../../world/domain';
import type { Channel, Utterance } from '../channel';
import { speakable } from './speakable';
import { overTelephone } from './telephone';
import { decodeWav, encodeWav, type Samples } from './wav';

/** One voice. */
export interface Speaker {
  /** All that decides how it sounds, for the cache. */
  identity: unknown;
  speak(text: string, rate: number, signal: AbortSignal): Promise<Samples>;
}

/** What a back end with real audio supplies. */
export interface Speech {
  detail: string;
  speakers: Record<Side, Speaker>;
  listener: { identity: unknown; listen(wavFile: string, signal: AbortSignal): Promise<string> };
}

/**
 * The seed picks one of this many takes of a sentence, each with its own noise and pace. So trials
 * and repeats can be heard differently, yet no sentence is recognised more often than this.
 */
export const TAKES = 8;
/** Raise this when `overTelephone` changes, so that cached takes are made again. */
const LINE_VERSION = 1;

export function audioChannel(speech: Speech, language: string, suiteDir: string): Channel {
  const { detail, speakers, listener } = speech;
  const cache = audioCache(suiteDir);

  function record(words: string, utterance: Utterance, signal: AbortSignal): Promise<string> {
    const { by, rate, noise, seed, recognise } = utterance;
    const take = recognise ? Math.floor(randomFrom(seed)() * TAKES) : 0;
    const spoken = fingerprint(speakers[by].identity, words, rate);
    return cache(`${fingerprint(spoken, noise, take, LINE_VERSION)}.wav`, async () => {
      const clean = await cache(`${spoken}.wav`, async () =>
        encodeWav(await speakers[by].speak(words, rate, signal)),
      );
      const samples = decodeWav(await readFile(clean));
      return encodeWav(overTelephone(samples, noise, randomFrom(words, take)));
    });
  }

  return {
    detail,
    async carry(utterance, signal) {
      signal.throwIfAborted();
      const words = speakable(utterance.text, language);
      // Given only silence, Whisper makes words up.
      if (!/[\p{L}\p{N}]/u.test(words)) return { heard: utterance.text };
      const recording = await record(words, utterance, signal);
      const audio = basename(recording);
      if (!utterance.recognise) return { heard: utterance.text, audio };
      const transcript = await cache(`${fingerprint(audio, listener.identity)}.txt`, () =>
        listener.listen(recording, signal),
      );
      return { heard: wordsOnly(await readFile(transcript, 'utf8')), audio };
    },
  };
}

/** Gives the path of the file `name`, which `make` is asked for only if it is not there yet. */
function audioCache(suiteDir: string) {
  const lastInLine = new Map<string, Promise<unknown>>();
  return (name: string, make: () => Promise<Uint8Array | string>): Promise<string> => {
    const ensure = async () => {
      const path = join(audioDir(suiteDir), name);
      if (existsSync(path)) return path;
      const content = await make();
      ensureStore(suiteDir);
      await mkdir(audioDir(suiteDir), { recursive: true });
      // The editor and the command line may run at once, and neither may read half a file.
      replaceFile(path, content);
      return path;
    };
    // Episodes that start together all want the same greeting. The first makes it, and the rest wait.
    const result = lastInLine.get(name)?.then(ensure, ensure) ?? ensure();
    lastInLine.set(name, result);
    return result;
  };
}

/** Whisper notes other sounds in brackets, such as "[BLANK_AUDIO]" and "(engine humming)". */
function wordsOnly(transcript: string): string {
  return transcript
    .replace(/\[[^[\]]*\]|\([a-z ]+\)/gi, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
