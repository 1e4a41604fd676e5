import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { levelOf } from '../../src/runner/voice/audio/telephone';
import { decodeWav } from '../../src/runner/voice/audio/wav';
import { audioDir } from '../../src/store/paths';
import { readRun } from '../../src/store/runs';
import { NEVER, open, utterance } from '../runner/voice/support';
import { rehearse } from '../support/cli';
import { workspace, write } from '../support/workspace';
import { isOnPath } from './server/programs';
import { ratesOf } from './voice/rates';
import { ensureVoicePrograms, ensureWhisperModel } from './voice/setup';

// A build of whisper.cpp without vector instructions takes minutes over one sentence.
const TIMEOUT_SECONDS = 600;

let voice;
beforeAll(async () => {
  for (const [name, value] of Object.entries(await ensureVoicePrograms())) vi.stubEnv(name, value);
  voice = { backend: 'local', recognition_model: await ensureWhisperModel('base') };
});
afterAll(() => vi.unstubAllEnvs());

async function playByVoice(dir) {
  const args = ['run', dir, '--task', 'return-item', '--modality', 'voice', '--transcript'];
  const { code, stdout, stderr } = await rehearse(args);
  // The agent may fail for what it misheard. What must hold is that the episode is graded.
  expect([0, 1], stdout + stderr).toContain(code);
  const { episodes } = await readRun(dir, /Stored as run (\S+)/.exec(stdout)[1]);
  const [{ events }] = episodes.values();
  return { stdout, events, messages: events.filter(({ said }) => said) };
}

test('a whole episode goes through Piper and Whisper, and its repeat makes no new audio', async () => {
  const dir = workspace({}, 'templates/retail');
  const config = readFileSync(join(dir, 'rehearse.yaml'), 'utf8');
  const more = `voice: ${JSON.stringify(voice)}\nlimits: { timeout: ${TIMEOUT_SECONDS} }\n`;
  write(dir, { 'rehearse.yaml': config + more });

  const { stdout, events, messages } = await playByVoice(dir);
  console.log(stdout);
  expect(events[0].voice).toEqual({
    backend: 'local',
    detail: 'piper, Whisper base',
    twoWay: false,
  });
  for (const { audio } of messages)
    expect(levelOf(decodeWav(readFileSync(join(audioDir(dir), audio))))).toBeGreaterThan(0.02);
  const customers = messages.filter(({ by }) => by === 'user');
  expect(customers.length).toBeGreaterThan(1);
  expect(customers.filter(({ said, heard }) => said !== heard)).not.toEqual([]);
  expect(ratesOf(customers.map(({ said, heard }) => ({ text: said, heard }))).wer).toBeLessThan(
    0.5,
  );

  const files = readdirSync(audioDir(dir));
  const repeat = await playByVoice(dir);
  expect(repeat.messages.map(({ heard }) => heard)).toEqual(messages.map(({ heard }) => heard));
  expect(readdirSync(audioDir(dir))).toEqual(files);
});

test.runIf(isOnPath('espeak-ng'))('espeak-ng is understood too', async () => {
  const channel = await open(
    { ...voice, synthesiser: 'espeak-ng' },
    { timeoutSeconds: TIMEOUT_SECONDS },
  );
  const text = 'Hello, I would like to cancel my order, please.';
  const { heard } = await channel.carry(utterance(text), NEVER);
  expect(ratesOf([{ text, heard }]).wer, heard).toBeLessThan(0.5);
});
