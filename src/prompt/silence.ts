import type { Finding, Fix } from '../base/text/finding';
import { ignoreEdit } from './embedded/part';
import { isRendered, locatorOf, type PromptFile, SILENCER, sourceOf } from './prompt';

const WHOLE_FILE = 0;

/** A comment on any line of a finding's range silences it, as sentences wrap. */
export function silencedIn(files: readonly PromptFile[]): (finding: Finding) => boolean {
  const silenced = new Set<string>();
  const key = (file: string, line: number, rule: string) => `${file}\n${line}\n${rule}`;
  for (const prompt of files) {
    const { file, text, part } = prompt;
    for (const rule of part?.ignored ?? []) silenced.add(key(file, WHOLE_FILE, rule));
    if (!text.includes('rehearse-ignore')) continue;
    const locate = locatorOf(prompt);
    let waiting: string[] = [];
    for (const { 0: line, index } of text.matchAll(/^[^\n]*/gm)) {
      for (const [, wholeFile, names = ''] of line.matchAll(SILENCER)) {
        for (const rule of names.match(/[\w-]+/g) ?? []) {
          if (wholeFile) silenced.add(key(file, WHOLE_FILE, rule));
          else waiting.push(rule);
        }
      }
      if (line.trim() && !line.replace(SILENCER, '').trim()) continue;
      for (const rule of waiting) silenced.add(key(file, locate(index, index).line, rule));
      waiting = [];
    }
  }
  return ({ file, line, endLine, rule }) => {
    if (silenced.size === 0) return false;
    const lines = Array.from({ length: endLine - line + 1 }, (_, down) => line + down);
    return [WHOLE_FILE, ...lines].some((at) => silenced.has(key(file, at, rule)));
  };
}

/** Silences one finding in the prompt that it is in. */
export function silenceFix({ line, rule }: Finding, prompt: PromptFile): Fix | undefined {
  const { file, text, part, printed, header, locate } = sourceOf(prompt);
  if (printed) return undefined;
  // The program would send a comment that stood inside its string.
  if (part) {
    const edit = ignoreEdit({ file, text, part }, rule);
    return edit && { title: `Ignore ${rule} in this prompt`, ...edit };
  }
  const comment = (words: string) =>
    isRendered(prompt) ? `{# rehearse-${words} #}` : `<!-- rehearse-${words} -->`;
  // A comment inside the header would change its values.
  if (header && line <= header.split('\n').length) {
    return {
      title: `Ignore ${rule} in this file`,
      location: locate(text.length, text.length),
      text: `${text.endsWith('\n') ? '' : '\n'}${comment(`ignore-file ${rule}`)}\n`,
    };
  }
  const column = (text.split('\n')[line - 1] ?? '').trimEnd().length + 1;
  return {
    title: `Ignore ${rule} on this line`,
    location: { file, line, column, endLine: line, endColumn: column },
    text: `${isRendered(prompt) ? '' : ' '}${comment(`ignore ${rule}`)}`,
  };
}
