import { fill } from './placeholders';

export interface PromptFile {
  file: string;
  text: string;
}

/** The text that the agent gets, and the way back from any part of it to a file and line. */
export interface Prompt {
  text: string;
  origins: Origin[];
}

/** From `offset` up to the next origin, the text stands in `file` from `line` on. */
export interface Origin {
  offset: number;
  file: string;
  line: number;
}

export type Variables = Readonly<Record<string, string>>;

/** These comments are for the linter, and no model should read them. */
const SILENCER = / ?<!--[ \t]*rehearse-ignore[^>]*-->/g;

/** As Prompty reads it: a role alone on its line, with or without a `#` and attributes. */
const ROLE =
  /^[ \t]*(?:#[ \t]*)?(system|developer|user|assistant|function|tool)(?:\[.*\])?[ \t]*:[ \t]*$/i;

/** The indexes of the lines that are not sent: all of a Prompty file but its system parts. */
export function unsentLines({ file, text }: PromptFile): ReadonlySet<number> {
  const unsent = new Set<number>();
  if (!/\.prompty$/i.test(file)) return unsent;
  const lines = text.split('\n');
  const isRule = (line: string) => line.trimEnd() === '---';
  const first = lines.findIndex((line) => line.trim());
  const headerEnd = isRule(lines[first] ?? '')
    ? lines.findIndex((line, index) => index > first && isRule(line))
    : -1;
  let inSystem = true;
  let begun = false;
  for (const [index, line] of lines.entries()) {
    const role = index > headerEnd ? ROLE.exec(line)?.[1] : undefined;
    if (role) inSystem = /system|developer/i.test(role);
    if (index > headerEnd && !role && inSystem && (begun || line.trim())) begun = true;
    else unsent.add(index);
  }
  return unsent;
}

/** The file with spaces in place of what is not sent, so that every offset holds. */
export function systemText(prompt: PromptFile): string {
  const unsent = unsentLines(prompt);
  if (unsent.size === 0) return prompt.text;
  return prompt.text
    .split('\n')
    .map((line, index) => (unsent.has(index) ? ' '.repeat(line.length) : line))
    .join('\n');
}

/** Where text that is added to the prompt goes. */
export function endOfSystemText(prompt: PromptFile): number {
  return systemText(prompt).trimEnd().length;
}

export function assemble(
  files: readonly PromptFile[],
  declared: Variables,
  builtIn: Variables,
): Prompt {
  const origins: Origin[] = [];
  let text = '';
  for (const { file, text: written } of files) {
    if (text) text += '\n';
    let inStep = false;
    const unsent = unsentLines({ file, text: written });
    const sent = written.slice(0, endOfSystemText({ file, text: written }));
    for (const [index, typed] of sent.split('\n').entries()) {
      const line = typed.replace(SILENCER, '');
      if (unsent.has(index) || (line === '' && typed !== '')) {
        inStep = false;
        continue;
      }

      // Every line of a variable's value comes from the line that holds its placeholder.
      for (const [extra, filled] of fill(line, declared, builtIn).split('\n').entries()) {
        if (!inStep || extra > 0) origins.push({ offset: text.length, file, line: index + 1 });
        inStep = true;
        text += `${filled}\n`;
      }
    }
  }
  return { text: text.trimEnd(), origins };
}
