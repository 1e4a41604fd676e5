import { parseJson } from '../base/data/json';
import { warning } from '../base/text/finding';
import { startOf } from '../base/text/location';
import { type PromptFile, systemText, unsentIn } from '../prompt/prompt';
import type { SuiteReader } from './reader';
import type { YamlValue } from './yaml/value';

const DATA_FILE = /\.(json[lc5]?|ya?ml|toml|[ct]sv)$/i;

export function loadPrompt(reader: SuiteReader, paths: YamlValue): PromptFile[] {
  return paths.items().flatMap(({ location }, index) => {
    const file = reader.nameOf(String(paths.at(index).read()), location);
    const text = reader.text(file, location);
    if (text === undefined) return [];
    const warn = (rule: string, message: string) =>
      reader.findings.push(warning(location, rule, message));
    if (!systemText({ file, text }).trim())
      warn('empty-prompt', `${file} ${text.trim() ? 'has no system part' : 'is empty'}.`);
    else if (DATA_FILE.test(file) || parseJson(text) instanceof Object)
      warn(
        'data-prompt',
        `${file} holds data, and all of it is sent as the system prompt, keys and brackets too. Put the prompt's text in a file of its own, such as prompt.md, and name that here.`,
      );
    for (const index of unsentIn({ file, text }).doubtful) {
      const message =
        'Prompty reads this line as a role, so what follows is not sent. If it is a heading, take its colon out, and if it is a role, its #.';
      reader.findings.push(warning(startOf(file, index + 1), 'prompty-role', message));
    }
    return [{ file, text }];
  });
}
