import { join } from 'node:path';
import { cachedFolder } from './cache';
import { run } from './programs';

const PACKAGES = ['gguf~=0.19.0', 'huggingface_hub', 'ml_dtypes', 'numpy', 'safetensors'];

/** Returns the bin folder of a Python environment that can download and convert the model. */
export function ensurePythonTools(): Promise<string> {
  return ensurePythonEnvironment('venv', PACKAGES);
}

export async function ensurePythonEnvironment(name: string, packages: string[]): Promise<string> {
  const venv = await cachedFolder(name, packages.join(' '), async (folder) => {
    await run(
      'python3',
      ['-m', 'venv', folder],
      'Converting the model needs Python 3.10 or later with its venv module ' +
        '(on Debian and Ubuntu: apt install python3 python3-venv).',
    );
    await run(
      join(folder, 'bin', 'python'),
      ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...packages],
      'Check that pip can reach its package index, then run the test again.',
    );
  });
  return join(venv, 'bin');
}
