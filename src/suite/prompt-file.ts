import { parseJson } from '../base/data/json';
import { startOf } from '../base/text/finding';
import { holdsParts } from '../prompt/embedded/part';
import { isCode, promptIn, splitName } from '../prompt/in-file';
import { nameOf, type PromptFile, systemText, unsentIn } from '../prompt/prompt';
import type { SuiteLoader } from './loader';
import type { YamlValue } from './yaml/value';

const DATA_FILE = /\.(json[lc5]?|ya?ml|toml|[ct]sv)$/i;

export async function loadPromptFile(
  loader: SuiteLoader,
  { text: typed, location }: YamlValue,
): Promise<PromptFile | undefined> {
  const { path, name } = splitName(typed);
  const file = loader.nameOf(path, location);
  const text = loader.text(file, location);
  if (text === undefined) return undefined;
  if (name !== undefined || isCode(file)) {
    const prompt = await promptIn(file, text, name);
    if ('problem' in prompt) return loader.refuse(prompt.at ?? location, 'prompt', prompt.problem);
    if (!prompt.text.trim()) loader.warn(location, 'empty-prompt', `${nameOf(prompt)} is empty.`);
    return prompt;
  }
  if (!systemText({ file, text }).trim()) {
    const message = `${file} ${text.trim() ? 'has no system part' : 'is empty'}.`;
    loader.warn(location, 'empty-prompt', message);
  } else if (DATA_FILE.test(file) || parseJson(text) instanceof Object) {
    const advice = holdsParts(file)
      ? `Name the prompt's own key, as in ${path}#agent.instructions.`
      : "Put the prompt's text in a file of its own, such as prompt.md, and name that here.";
    const message = `${file} holds data, and all of it is sent as the system prompt, keys and brackets too. ${advice}`;
    loader.warn(location, 'data-prompt', message);
  }
  for (const index of unsentIn({ file, text }).doubtful) {
    const message =
      'Prompty reads this line as a role, so what follows is not sent. If it is a heading, take its colon out, and if it is a role, its #.';
    loader.warn(startOf(file, index + 1), 'prompty-role', message);
  }
  return { file, text };
}
