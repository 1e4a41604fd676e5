import type { PromptFile } from '../prompt/prompt';
import type { SuiteLoader } from './loader';
import { printedFile } from './programs';
import { loadPromptFile } from './prompt-file';
import type { YamlValue } from './yaml/value';

/** The parts of a prompt that could be read, in order. */
export async function loadPrompt(loader: SuiteLoader, named: YamlValue): Promise<PromptFile[]> {
  const files: PromptFile[] = [];
  for (const item of named.items())
    files.push(...(await (item.kind === 'map' ? loadPrinted : loadPromptFile)(loader, item)));
  return files;
}

async function loadPrinted(loader: SuiteLoader, item: YamlValue): Promise<PromptFile[]> {
  const file = await printedFile(loader, item, 'prompt');
  const text = file && loader.text(file, item.location);
  return file && text ? [{ file, text, printed: true }] : [];
}
