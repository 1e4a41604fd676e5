import { readFile } from 'node:fs/promises';
import { toFile } from 'openai';
import { child, parseJson } from '../../base/data/json';
import { secrets } from '../../base/text/secrets';
import { isOpenAi } from '../../base/text/server-url';
import { ModelError, RETRY } from '../../models/chat-model';
import { keyFor } from '../../models/connect';
import type { Endpoint } from '../../models/endpoints';
import { attempt, createClient } from '../../models/servers/openai-client';
import { serverFetch } from '../../models/servers/server-fetch';
import type { VoiceSettings } from '../../suite/schema/voice';
import type { Speaker, Speech } from './audio/channel';
import { concatenate, decodeWav, type Samples } from './audio/wav';
import type { ChannelOptions } from './channel';

/** The speech route takes 4,096 characters at most. */
const PIECE = /.{1,4000}(?:\s|$)|.{1,4000}/gu;

/** Speech made and recognised by any server that has OpenAI's two audio routes. */
export function openAiSpeech(
  settings: VoiceSettings,
  server: Endpoint,
  { keys, timeoutSeconds, traffic }: ChannelOptions,
): Speech {
  // Other servers keep the names that OpenAI is ending.
  const usual = isOpenAi(server.baseUrl) ? 'gpt-transcribe' : 'whisper-1';
  const { language, recognition_model: listening = usual } = settings;
  const spoken = listening.startsWith('gpt-transcribe') ? { languages: [language] } : { language };
  const key = keyFor(server, keys);
  const { audio } = createClient(server, key, serverFetch);
  const call = <T>(name: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>) =>
    traffic.send(server, signal, () =>
      attempt({ ...server, name }, key, timeoutSeconds, signal, work),
    );

  const say = (input: string, voice: string, speed: number, signal: AbortSignal) =>
    call(server.name, signal, async (signal) => {
      const body = { model: server.name, input, voice, speed, response_format: 'wav' } as const;
      const response = await audio.speech.create(body, { signal });
      return readSpeech(new Uint8Array(await response.arrayBuffer()));
    });

  const speaker = (voice: string): Speaker => ({
    identity: [server.baseUrl, server.name, voice],
    async speak(text, rate, signal) {
      const parts: Samples[] = [];
      for (const piece of text.match(PIECE) ?? [])
        parts.push(await say(piece, voice, rate, signal));
      return concatenate(parts);
    },
  });

  async function listen(wavFile: string, signal: AbortSignal): Promise<string> {
    const file = await toFile(await readFile(wavFile), 'speech.wav', { type: 'audio/wav' });
    return call(listening, signal, async (signal) => {
      const body = { model: listening, file, ...spoken, response_format: 'json' } as const;
      const response = await audio.transcriptions.create(body, { signal }).asResponse();
      return secrets.hide(readTranscript(await response.text()));
    });
  }

  return {
    detail: `${server.name}, ${listening} at ${new URL(server.baseUrl).host}`,
    speakers: {
      user: speaker(settings.customer_voice ?? 'onyx'),
      agent: speaker(settings.agent_voice ?? 'nova'),
    },
    listener: { identity: [server.baseUrl, listening, language], listen },
  };
}

function readSpeech(bytes: Uint8Array): Samples {
  try {
    return decodeWav(bytes);
  } catch {
    throw new ModelError('answered with something other than WAV audio', RETRY);
  }
}

function readTranscript(body: string): string {
  const text = child(parseJson(body), 'text');
  if (typeof text !== 'string') throw new ModelError('answered with no transcript', RETRY);
  return text;
}
