import type { Finding, Fix } from '../base/text/finding';
import { type PromptFile, SILENCER, sourceOf } from './prompt';

const WHOLE_FILE = 0;

/** A comment on any line of a finding's range silences it, as sentences wrap. */
export function silencedIn(files: readonly PromptFile[]): (finding: Finding) => boolean {
  const silenced = new Set<string>();
  const key = (file: string, line: number, rule: string) => `${file}\n${line}\n${rule}`;
  for (const { file, text } of files.filter(({ text }) => text.includes('rehearse-ignore'))) {
    let waiting: string[] = [];
    for (const [index, line] of text.split('\n').entries()) {
      for (const [, wholeFile, names = ''] of line.matchAll(SILENCER)) {
        for (const rule of names.match(/[\w-]+/g) ?? []) {
          if (wholeFile) silenced.add(key(file, WHOLE_FILE, rule));
          else waiting.push(rule);
        }
      }
      if (line.trim() && !line.replace(SILENCER, '').trim()) continue;
      for (const rule of waiting) silenced.add(key(file, index + 1, rule));
      waiting = [];
    }
  }
  return ({ file, line, endLine, rule }) => {
    if (silenced.size === 0) return false;
    const lines = Array.from({ length: endLine - line + 1 }, (_, down) => line + down);
    return [WHOLE_FILE, ...lines].some((at) => silenced.has(key(file, at, rule)));
  };
}

/** Silences one finding. `text` is that of the finding's file. */
export function silenceFix({ file, line, rule }: Finding, text: string): Fix {
  const { header, locate } = sourceOf({ file, text });
  // A comment inside the header would change its values.
  if (header && line <= header.split('\n').length) {
    return {
      title: `Ignore ${rule} in this file`,
      location: locate(text.length, text.length),
      text: `${text.endsWith('\n') ? '' : '\n'}<!-- rehearse-ignore-file ${rule} -->\n`,
    };
  }
  const column = (text.split('\n')[line - 1] ?? '').trimEnd().length + 1;
  return {
    title: `Ignore ${rule} on this line`,
    location: { file, line, column, endLine: line, endColumn: column },
    text: ` <!-- rehearse-ignore ${rule} -->`,
  };
}
