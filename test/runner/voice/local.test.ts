import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { SetupError } from '../../../src/base/text/setup-error';
import { findModel, PIPER_VOICE, WHISPER_MODEL } from '../../../src/runner/voice/local/models';
import { program } from '../../../src/runner/voice/local/programs';
import { status } from '../../support/model-server';
import { workspace } from '../../support/workspace';
import { NEVER, open, serve } from './support';

let downloads;
let asked;

/** Points the hub at loopback, so that no test can reach the real one. */
async function hub(answer) {
  const origin = await serve((request, response) => {
    asked.push(request.url);
    answer(request, response);
  });
  vi.stubEnv('HF_ENDPOINT', `${origin}/`);
}

beforeEach(async () => {
  [downloads, asked] = [workspace(), []];
  for (const name of ['PATH', 'REHEARSE_WHISPER', 'REHEARSE_PIPER', 'REHEARSE_ESPEAK'])
    vi.stubEnv(name, '');
  vi.stubEnv('REHEARSE_MODELS', downloads);
  await hub((request, response) => response.end(`bytes of ${request.url}`));
});
afterEach(() => vi.unstubAllEnvs());

async function problemOf(opening) {
  const thrown = await opening.catch((error) => error);
  expect(thrown).toBeInstanceOf(SetupError);
  return thrown.message;
}

describe('programs', () => {
  test.each([
    ['piper', 'pipx install piper-tts'],
    ['espeak-ng', 'apt install espeak-ng'],
  ])('that are missing are all named, before any download: %s', async (synthesiser, command) => {
    const problem = await problemOf(open({ backend: 'local', synthesiser }));
    expect(problem.split('\n')).toEqual([
      expect.stringContaining(command),
      expect.stringContaining('conda-forge whisper.cpp'),
    ]);
    expect(asked).toEqual([]);
  });

  test('that a variable names wrongly are said to be so', async () => {
    vi.stubEnv('REHEARSE_WHISPER', downloads);
    expect(await problemOf(open({ backend: 'local' }))).toContain(
      `REHEARSE_WHISPER names ${downloads}`,
    );
  });

  test.skipIf(process.platform === 'win32')('are found in absolute folders of PATH only', () => {
    const folder = workspace({ piper: 'a program' });
    chmodSync(join(folder, 'piper'), 0o755);
    vi.stubEnv('PATH', relative('.', folder));
    expect(() => program('piper', 1)).toThrow('not on PATH');
    vi.stubEnv('PATH', folder);
    expect(() => program('piper', 1)).not.toThrow();
  });

  // Node is the one program that every machine has.
  function node(script, { input = '', seconds = 30, signal = NEVER } = {}) {
    vi.stubEnv('REHEARSE_PIPER', process.execPath);
    return program('piper', seconds)(['-e', script], input, signal);
  }
  const WAIT = 'setTimeout(() => {}, 60000)';

  test('get their text on stdin, as it is', async () => {
    const input = '--help "$HOME"; café';
    expect(await node('process.stdin.pipe(process.stdout)', { input })).toBe(input);
  });

  test('that fail, hang or are cancelled say so', async () => {
    await expect(node('console.error("a\\nno voice"); process.exit(1)')).rejects.toThrow(
      'failed: no voice.',
    );
    await expect(node(WAIT, { seconds: 0.2 })).rejects.toThrow('did not finish within 0.2 s');
    await expect(node(WAIT, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  test('run four at once at most', async () => {
    const script = 'const a = Date.now(); setTimeout(() => console.log(a, Date.now()), 300)';
    const outputs = await Promise.all(Array.from({ length: 6 }, () => node(script)));
    const spans = outputs.map((output) => output.split(' ').map(Number));
    const atOnce = spans.map(
      ([at]) => spans.filter(([start, end]) => start <= at && at < end).length,
    );
    expect(Math.max(...atOnce)).toBeLessThanOrEqual(4);
  });

  test.each([
    [{ recognition_model: 'page.bin' }, 'page.bin is not a whisper.cpp model'],
    [{ customer_voice: '../voice' }, '"../voice" is no espeak-ng voice'],
    [{}, 'The voice channel cannot speak: '],
  ])('are checked with their models and voices at the start: %j', async (settings, problem) => {
    for (const name of ['REHEARSE_WHISPER', 'REHEARSE_ESPEAK']) vi.stubEnv(name, process.execPath);
    const suiteDir = workspace({ 'page.bin': '<html>', 'model.bin': 'lmgg' });
    const voice = {
      backend: 'local',
      synthesiser: 'espeak-ng',
      recognition_model: 'model.bin',
      ...settings,
    };
    expect(await problemOf(open(voice, { suiteDir }))).toContain(problem);
  });
});

describe('models', () => {
  const find = (kind, given, { folder, ...options } = {}) =>
    findModel(kind, given, folder, { suiteDir: downloads, signal: NEVER, notify() {}, ...options });

  test('are downloaded by name, once', async () => {
    const notices = [];
    const path = await find(WHISPER_MODEL, 'base.en', { notify: (notice) => notices.push(notice) });
    expect(await find(WHISPER_MODEL, 'base.en')).toBe(path);
    expect(asked).toEqual(['/ggerganov/whisper.cpp/resolve/main/ggml-base.en.bin']);
    expect(readFileSync(path, 'utf8')).toBe(`bytes of ${asked[0]}`);
    expect(notices).toEqual(['Downloading ggml-base.en.bin, once.']);
  });

  test('of Piper come with their settings', async () => {
    await find(PIPER_VOICE, 'en_GB-cori-high');
    const model = '/rhasspy/piper-voices/resolve/main/en/en_GB/cori/high/en_GB-cori-high.onnx';
    expect(asked).toEqual([model, `${model}.json`]);
  });

  test("in the user's file or folder are never downloaded", async () => {
    const suiteDir = workspace({ 'models/ggml-tiny.bin': 'model', 'own.onnx': 'model' });
    const path = join(suiteDir, 'models', 'ggml-tiny.bin');
    expect(await find(WHISPER_MODEL, 'models/ggml-tiny.bin', { suiteDir })).toBe(path);
    expect(await find(WHISPER_MODEL, 'tiny', { suiteDir, folder: 'models' })).toBe(path);
    expect(await problemOf(find(WHISPER_MODEL, 'base', { suiteDir, folder: 'models' }))).toContain(
      'ggml-base.bin',
    );
    expect(await problemOf(find(PIPER_VOICE, 'own.onnx', { suiteDir }))).toContain('own.onnx.json');
    expect(await problemOf(find(WHISPER_MODEL, '../base'))).toContain('is no Whisper model');
    expect(asked).toEqual([]);
  });

  const half = (response, then) =>
    response.writeHead(200, { 'content-length': 8 }).write('half', then);

  test.each([
    ['refused', status(404)],
    ['a sign-in page', status(200, '<html>', { 'content-type': 'text/html' })],
    ['cut short', (_, response) => half(response, () => setTimeout(() => response.destroy(), 50))],
  ])('leave nothing behind if the download is %s', async (_, answer) => {
    await hub(answer);
    expect(await problemOf(find(WHISPER_MODEL, 'base'))).toMatch(
      /Could not download ggml-base.bin .*`curl /,
    );
    expect(readdirSync(downloads)).toEqual([]);
  });

  test('leave nothing behind if the download is cancelled', async () => {
    await hub((_, response) => half(response));
    const stop = new AbortController();
    const finding = find(WHISPER_MODEL, 'base', { signal: stop.signal });
    await expect
      .poll(() => readdirSync(downloads), { timeout: 10_000 })
      .toEqual([expect.stringMatching(/\.part$/)]);
    stop.abort(new Error('stopped'));
    await expect(finding).rejects.toThrow(/^stopped$/);
    expect(readdirSync(downloads)).toEqual([]);
  });
});
