import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SetupError } from '../../../src/base/text/setup-error';
import { ModelError } from '../../../src/models/chat-model';
import { voiceServer } from '../../../src/models/endpoints';
import { TAKES } from '../../../src/runner/voice/audio/channel';
import { encodeWav } from '../../../src/runner/voice/audio/wav';
import { audioDir } from '../../../src/store/paths';
import { voiceSchema } from '../../../src/suite/schema/voice';
import { HANG, status } from '../../support/model-server';
import { workspace } from '../../support/workspace';
import { NEVER, open, serve, tone, utterance } from './support';

const KEY = 'voice-key-0123456789';
const AUDIO = (_, response) => response.end(encodeWav(tone(440)));
const hears = (text) => status(200, { text });

afterEach(() => vi.unstubAllEnvs());

/** Each route gives its replies in turn, and the last repeats. */
async function start({ speech = [AUDIO], transcriptions = [hears('Heard.')] } = {}, more = {}) {
  const requests = { speech: [], transcriptions: [] };
  const origin = await serve(async (request, response) => {
    const route = request.url.replace('/v1/audio/', '');
    const sent = new Response(await buffer(request), { headers: request.headers });
    const body = route === 'speech' ? await sent.json() : Object.fromEntries(await sent.formData());
    const replies = { speech, transcriptions }[route];
    const count = requests[route].push({ ...body, headers: request.headers });
    replies[Math.min(count, replies.length) - 1](request, response);
  });
  const suiteDir = workspace();
  const settings = { backend: 'openai', base_url: `${origin}/v1`, ...more.settings };
  const keys = ({ keyVariable }) => process.env[keyVariable];
  const reopen = (changes) =>
    open({ ...settings, ...changes }, { suiteDir, keys, ...more.options });
  const channel = await reopen();
  const carry = (text, line, signal = NEVER) => channel.carry(utterance(text, line), signal);
  const spoken = () => requests.speech.filter(({ input }) => input !== 'Hello.');
  return { requests, suiteDir, reopen, carry, spoken };
}

test('an offline run calls no server and needs no key, and says that its voice is simulated', async () => {
  const notify = vi.fn();
  const settings = { api_key_env: 'VOICE_KEY' };
  const options = { overrides: { model: 'offline' }, notify };
  const { requests, carry, reopen } = await start({}, { settings, options });
  expect(await carry('Order W184.')).toEqual({ heard: expect.stringContaining('rder') });
  expect(requests).toEqual({ speech: [], transcriptions: [] });
  expect(notify).toHaveBeenCalledWith(expect.stringContaining('the voice is simulated'));
  expect((await reopen()).backend).toBe('simulated');
});

test('text is spoken, sent down the line, and recognised from the file that is kept', async () => {
  const transcriptions = [hears(' [MUSIC] Order\nW184. ')];
  const settings = { speech_model: 'speaks', recognition_model: 'listens', customer_voice: 'ash' };
  const { carry, spoken, requests, suiteDir } = await start({ transcriptions }, { settings });
  const carried = await carry('Order **W183**.', { rate: 1.25 });
  expect(carried).toEqual({
    heard: 'Order W184.',
    audio: expect.stringMatching(/^[\da-f]+\.wav$/),
  });
  expect(spoken()).toMatchObject([
    { model: 'speaks', voice: 'ash', speed: 1.25, input: 'Order W 1 8 3.' },
  ]);
  const [{ file, model, language }] = requests.transcriptions;
  const kept = readFileSync(join(audioDir(suiteDir), carried.audio));
  expect([model, language]).toEqual(['listens', 'en']);
  expect(kept.equals(Buffer.from(await file.arrayBuffer()))).toBe(true);
  expect(kept.equals(encodeWav(tone(440)))).toBe(false);
  expect(readFileSync(join(suiteDir, '.rehearse/.gitignore'), 'utf8')).toBe('*\n');
});

test('what is only spoken, or has no words, is heard as it was said', async () => {
  const { carry, spoken, requests } = await start();
  expect((await carry('**Hi**', { by: 'agent', recognise: false })).heard).toBe('**Hi**');
  expect(await carry('…')).toEqual({ heard: '…' });
  expect(spoken()).toMatchObject([{ voice: 'nova', input: 'Hi' }]);
  expect(requests.transcriptions).toEqual([]);
});

test('a long text is spoken in pieces that the route accepts', async () => {
  const { carry, spoken } = await start();
  const text = 'word '.repeat(1000).trim();
  await carry(text);
  expect(spoken().map(({ input }) => input.length <= 4096)).toEqual([true, true]);
  expect(
    spoken()
      .map(({ input }) => input)
      .join(''),
  ).toBe(text);
});

describe('the cache', () => {
  test('makes a repeat free, at the same time or in a later run', async () => {
    const { carry, reopen, requests } = await start();
    const [first, second] = await Promise.all([carry('Yes.'), carry('Yes.')]);
    const later = await (await reopen()).carry(utterance('Yes.'), NEVER);
    expect([second, later]).toEqual([first, first]);
    // Two of these are the sound check.
    expect(requests.speech).toHaveLength(3);
    expect(requests.transcriptions).toHaveLength(1);
  });

  test('gives other seeds a few other takes, from one synthesis', async () => {
    const { carry, spoken, requests } = await start();
    const all = await Promise.all(
      Array.from({ length: 60 }, (_, at) => carry('Yes.', { seed: `${at}` })),
    );
    expect(new Set(all.map(({ audio }) => audio)).size).toBe(TAKES);
    expect(requests.transcriptions).toHaveLength(TAKES);
    expect(spoken()).toHaveLength(1);
  });

  test('redoes only what a change touches', async () => {
    const { carry, reopen, spoken, requests } = await start();
    const counts = () => [spoken().length, requests.transcriptions.length];
    await carry('Yes.');
    await carry('Yes.', { noise: 0.5 });
    expect(counts()).toEqual([1, 2]);
    await (await reopen({ recognition_model: 'other' })).carry(utterance('Yes.'), NEVER);
    expect(counts()).toEqual([1, 3]);
    await carry('Yes.', { rate: 1.5 });
    expect(counts()).toEqual([2, 4]);
  });

  test('keeps no failure', async () => {
    const { carry } = await start({ transcriptions: [status(400), hears('Yes.')] });
    await expect(carry('Yes.')).rejects.toThrow(
      /^whisper-1 at 127.* answered 400 \(Bad Request\): It went wrong\.$/,
    );
    expect((await carry('Yes.')).heard).toBe('Yes.');
  });
});

describe('faults', () => {
  test('that may pass are tried again', async () => {
    const speech = [status(503), status(200, 'no audio'), AUDIO];
    const { carry } = await start({ speech, transcriptions: [status(200, {}), hears('Yes.')] });
    expect((await carry('Yes.')).heard).toBe('Yes.');
  });

  test('of set-up are found before any episode', async () => {
    const failure = await start({ speech: [status(404)] }).catch((thrown) => thrown);
    expect(failure).toBeInstanceOf(SetupError);
    expect(failure.message).toMatch(/cannot speak: tts-1 at .* Check the model's name/);
  });

  test('include a server that never answers', { tags: 'slow' }, async () => {
    const { carry } = await start({ transcriptions: [HANG] }, { options: { timeoutSeconds: 0.5 } });
    const failure = await carry('Yes.').catch((thrown) => thrown);
    expect(failure).toBeInstanceOf(ModelError);
    expect(failure.message).toContain('gave no reply within 0.5 s');
  });

  test('do not include a cancellation', async () => {
    const stop = new AbortController();
    const { carry } = await start({ transcriptions: [() => stop.abort('stopped')] });
    await expect(carry('Yes.', {}, stop.signal)).rejects.toBe('stopped');
  });
});

describe('keys', () => {
  const settings = { api_key_env: 'VOICE_KEY' };

  test("of OpenAI do not go to a suite's own server", async () => {
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID']) vi.stubEnv(name, KEY);
    const { carry, requests } = await start();
    await carry('Yes.');
    expect(JSON.stringify(requests)).not.toContain(KEY);
  });

  test('that the suite names are sent, and kept out of errors and files', async () => {
    vi.stubEnv('VOICE_KEY', KEY);
    const transcriptions = [hears(KEY), status(401, { error: { message: `Bad ${KEY}` } })];
    const { carry, requests, suiteDir } = await start({ transcriptions }, { settings });
    await carry('Yes.');
    await expect(carry('No.')).rejects.toThrow('Bad [key]. Check the key.');
    expect(requests.transcriptions[0].headers.authorization).toBe(`Bearer ${KEY}`);
    for (const name of readdirSync(audioDir(suiteDir)))
      expect(readFileSync(join(audioDir(suiteDir), name)).includes(KEY)).toBe(false);
  });

  test('that are missing are named', async () => {
    await expect(start({}, { settings })).rejects.toThrow('needs a key, and VOICE_KEY is not set');
  });

  test("belong to a server that the agent's options do not move", () => {
    const overrides = { model: 'other', baseUrl: 'http://127.0.0.1:1/v1' };
    expect(voiceServer(voiceSchema.parse({ backend: 'local' }), overrides)).toBeUndefined();
    expect(voiceServer(voiceSchema.parse({ backend: 'openai' }), overrides)).toMatchObject({
      name: 'tts-1',
      baseUrl: 'https://api.openai.com/v1',
      keyVariable: 'OPENAI_API_KEY',
    });
  });
});

describe('the models that OpenAI is ending', () => {
  const whatWorks = /backend: local.*backend: simulated.*another speech server/;

  test('are no default there, and nothing is sent', async () => {
    await expect(open({ backend: 'openai' }, { suiteDir: workspace() })).rejects.toThrow(whatWorks);
  });

  test('when refused, the message says what works', async () => {
    const gone = status(404, {
      error: { code: 'model_not_found', message: 'It has been retired' },
    });
    await expect(start({ speech: [gone] })).rejects.toThrow(whatWorks);
  });

  test("whisper's successor gets a list of languages, and no language", async () => {
    const settings = { recognition_model: 'gpt-transcribe', language: 'de' };
    const { carry, requests } = await start({}, { settings });
    await carry('Hallo.');
    expect(requests.transcriptions[0]['languages[]']).toBe('de');
    expect(requests.transcriptions[0]).not.toHaveProperty('language');
  });
});
