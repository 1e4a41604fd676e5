import { join } from 'node:path';
import { cachedFolder } from './cache';
import { isOnPath, run } from './programs';

const PACKAGE = 'llama.cpp=*=cpu*';
const ADVICE =
  'The live test needs llama-server. Put it on PATH (https://github.com/ggml-org/llama.cpp), ' +
  'or have a working micromamba (https://mamba.readthedocs.io) to fetch it from conda-forge.';

/** Returns the command for llama-server, installing it into the cache when PATH has none. */
export async function ensureLlamaServer(): Promise<string> {
  if (isOnPath('llama-server')) return 'llama-server';
  const prefix = await cachedFolder('llama', PACKAGE, (folder) =>
    run(
      'micromamba',
      ['create', '-y', '-q', '-p', folder, '--override-channels', '-c', 'conda-forge', PACKAGE],
      ADVICE,
    ),
  );
  return join(prefix, 'bin', 'llama-server');
}
