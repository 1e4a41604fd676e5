import type { PromptFile } from '../prompt/prompt';
import type { SuiteLoader } from './loader';
import { loadPromptFile } from './prompt-file';
import type { YamlValue } from './yaml/value';

/** The parts of a prompt that could be read, in order. */
export async function loadPrompt(loader: SuiteLoader, named: YamlValue): Promise<PromptFile[]> {
  const files: PromptFile[] = [];
  for (const item of named.items()) files.push(...(await loadPromptFile(loader, item)));
  return files;
}
