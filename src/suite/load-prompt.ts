import { posix } from 'node:path';
import { isObject, parseJson } from '../base/data/json';
import { type Location, startOf } from '../base/text/finding';
import { holdsParts } from '../prompt/embedded/part';
import { isCode, promptIn, splitName } from '../prompt/in-file';
import { isRendered, nameOf, type PromptFile, systemText } from '../prompt/prompt';
import { includedBy } from '../prompt/template';
import { sampleFileOf, unsentIn } from '../prompt/template/prompty';
import { SuiteLoader } from './loader';
import { printedFile } from './programs';
import type { YamlValue } from './yaml/value';

const DATA_FILE = /\.(json[lc5]?|ya?ml|toml|[ct]sv)$/i;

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

/** The file or string that a path names. A template comes after the files that it includes. */
async function loadPromptFile(loader: SuiteLoader, named: YamlValue): Promise<PromptFile[]> {
  const { location } = named;
  const { path, name } = splitName(named.text);
  const file = loader.nameOf(path, location);
  if (name !== undefined || isCode(file)) return loadPart(loader, file, name, location);
  const text = loader.text(file, location);
  if (text === undefined) return [];
  const prompt = { file, text };
  if (!systemText(prompt).trim()) {
    const message = `${file} ${text.trim() ? 'has no system part' : 'is empty'}.`;
    loader.warn(location, 'empty-prompt', message);
  } else if (DATA_FILE.test(file) || parseJson(text) instanceof Object) {
    const advice = holdsParts(file)
      ? `Name the prompt's own key, as in ${path}#agent.instructions.`
      : "Put the prompt's text in a file of its own, such as prompt.md, and name that here.";
    const message = `${file} holds data, and all of it is sent as the system prompt, keys and brackets too. ${advice}`;
    loader.warn(location, 'data-prompt', message);
  }
  for (const index of unsentIn(prompt).doubtful) {
    const message =
      'Prompty reads this line as a role, so what follows is not sent. If it is a heading, take its colon out, and if it is a role, its #.';
    loader.warn(startOf(file, index + 1), 'prompty-role', message);
  }
  return isRendered(prompt) ? loadTemplate(loader, prompt) : [prompt];
}

/** The rest of its file is no part of the suite, so an edit there makes no result stale. */
async function loadPart(loader: SuiteLoader, file: string, name: string | undefined, at: Location) {
  const apart = new SuiteLoader(loader.dir, loader.options);
  const source = apart.text(file, at);
  loader.report(apart.findings);
  const prompt = source === undefined ? undefined : await promptIn(file, source, name);
  loader.texts.set(`${file}#${name ?? ''}`, prompt && 'text' in prompt ? prompt.text : undefined);
  if (prompt && 'text' in prompt) {
    if (!prompt.text.trim()) loader.warn(at, 'empty-prompt', `${nameOf(prompt)} is empty.`);
    return [prompt];
  }
  if (prompt) loader.refuse(prompt.at ?? at, 'prompt', prompt.problem);
  return [];
}

function loadTemplate(loader: SuiteLoader, template: PromptFile): PromptFile[] {
  const top = startOf(template.file);
  const includes = new Map<string, string>();
  const files = [template];
  for (const { file: within, text } of files) {
    for (const name of includedBy(text).filter((one) => !includes.has(one))) {
      const file = posix.join(posix.dirname(template.file), name);
      includes.set(name, file);
      const line = text.slice(0, text.indexOf(name)).split('\n').length;
      const own = loader.text(file, startOf(within, line));
      if (own !== undefined && !files.some((one) => one.file === file))
        files.push({ file, text: own, isIncluded: true });
    }
  }
  const sampleFile = sampleFileOf(template.text);
  const sample = sampleFile && loader.data(loader.nameOf(sampleFile, top), top);
  return [
    ...files.slice(1),
    {
      ...template,
      ...(includes.size > 0 && { includes: Object.fromEntries(includes) }),
      ...(isObject(sample) && { sample }),
    },
  ];
}
