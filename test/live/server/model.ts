import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE, cachedFolder } from './cache';
import { run } from './programs';
import { ensurePythonTools } from './python';

export const MODEL = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
const FILES = ['config.json', 'tokenizer.json', 'model.safetensors'];
const CONVERTER = fileURLToPath(new URL('convert.py', import.meta.url));
const GGUF = 'model.gguf';

/** Returns the path of the model as GGUF, downloading and converting it when needed. */
export async function ensureModel(): Promise<string> {
  // The converter is part of the recipe, so that a fix to it replaces the file it once wrote.
  const recipe = `${MODEL}\n${await readFile(CONVERTER, 'utf8')}`;
  const model = await cachedFolder('model', recipe, async (folder) => {
    const bin = await ensurePythonTools();
    // The hub's client gives a file its real name only once it is whole, so this needs no marker.
    const download = join(CACHE, 'download');
    await run(
      join(bin, 'hf'),
      ['download', MODEL, ...FILES, '--local-dir', download],
      'Check that huggingface.co is reachable and that 6 GB are free, then run the test again.',
    );
    await mkdir(folder);
    await run(
      join(bin, 'python'),
      [CONVERTER, download, join(folder, GGUF)],
      `Check that 2 GB are free. If the download is damaged, delete ${download}.`,
    );
    // The originals take twice the room of the result and the server never reads them.
    await rm(download, { recursive: true });
  });
  return join(model, GGUF);
}
