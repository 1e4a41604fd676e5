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

const PLACEHOLDER = /\{\{[ \t]*([\w.-]+)[ \t]*\}\}|\$?\{([\w.-]+)\}/g;

/** These comments are for the linter, and no model should read them. */
const SILENCER = / ?<!--[ \t]*rehearse-ignore[^>]*-->/g;

/** `declared` names fill all three spellings. `builtIn` ones, such as `now`, only `{{now}}`. */
export function fill(text: string, declared: Variables, builtIn: Variables = {}): string {
  return text.replace(PLACEHOLDER, (whole, double?: string, single?: string) => {
    const name = double ?? single ?? '';
    if (Object.hasOwn(declared, name)) return declared[name] ?? whole;
    return double && Object.hasOwn(builtIn, name) ? (builtIn[name] ?? whole) : whole;
  });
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
    for (const [index, typed] of written.trimEnd().split('\n').entries()) {
      const line = typed.replace(SILENCER, '');
      if (line === '' && typed !== '') {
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
