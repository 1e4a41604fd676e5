import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, cachedFolder } from '../server/cache';
import { isOnPath, run } from '../server/programs';
import { ensurePythonEnvironment } from '../server/python';

const CONVERTER = fileURLToPath(new URL('convert.py', import.meta.url));
const PACKAGES = ['piper-tts', 'huggingface_hub', 'numpy', 'safetensors'];
const FILES = ['config.json', 'preprocessor_config.json', 'vocab.json', 'model.safetensors'];

/** Installs what the local channel needs into .live/, and gives the variables that point to it. */
export async function ensureVoicePrograms(): Promise<Record<string, string>> {
  return {
    REHEARSE_PIPER: join(await ensurePython(), 'piper'),
    REHEARSE_MODELS: join(CACHE, 'voices'),
    ...(!process.env.REHEARSE_WHISPER &&
      !isOnPath('whisper-cli') && { REHEARSE_WHISPER: await installWhisper() }),
  };
}

/** OpenAI's own checkpoint, converted, since not every mirror of the hub has the ggml files. */
export async function ensureWhisperModel(size: string): Promise<string> {
  const file = `ggml-${size}.bin`;
  const recipe = await readFile(CONVERTER, 'utf8');
  const model = await cachedFolder(`whisper-${size}`, recipe, async (folder) => {
    const bin = await ensurePython();
    const download = join(CACHE, `whisper-${size}-download`);
    await run(
      join(bin, 'hf'),
      ['download', `openai/whisper-${size}`, ...FILES, '--local-dir', download],
      'Check that huggingface.co is reachable.',
    );
    await mkdir(folder);
    await run(
      join(bin, 'python'),
      [CONVERTER, download, join(folder, file)],
      `If the download is damaged, delete ${download}.`,
    );
    await rm(download, { recursive: true });
  });
  return join(model, file);
}

function ensurePython(): Promise<string> {
  return ensurePythonEnvironment('voice-venv', PACKAGES);
}

async function installWhisper(): Promise<string> {
  const prefix = await cachedFolder('whisper', 'whisper.cpp', (folder) =>
    run(
      'micromamba',
      [
        'create',
        '-y',
        '-q',
        '-p',
        folder,
        '--override-channels',
        '-c',
        'conda-forge',
        'whisper.cpp',
      ],
      'Put whisper-cli on PATH, or have a working micromamba to fetch it from conda-forge.',
    ),
  );
  return join(prefix, 'bin', 'whisper-cli');
}
