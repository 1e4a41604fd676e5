import { structuredPatch } from 'diff';
import type { PromptFile, Variables } from '../../prompt/prompt';
import type { Both } from './pairs';

/** A stretch of one file. Each line starts with a space, `-` or `+`. */
export interface Hunk {
  file: string;
  line: number;
  lines: string[];
}

export function promptDiff({ before, after }: Both<readonly PromptFile[]>): Hunk[] {
  const textOf = (files: readonly PromptFile[], name: string) => {
    // A prompt of one file is the same prompt under any name.
    const own =
      before.length === 1 && after.length === 1
        ? files[0]
        : files.find(({ file }) => file === name);
    return own?.text.trim() ? `${own.text.trimEnd()}\n` : '';
  };
  const names = before.length === 1 && after.length === 1 ? after : [...after, ...before];
  return [...new Set(names.map(({ file }) => file))].flatMap((file) =>
    structuredPatch(file, file, textOf(before, file), textOf(after, file), '', '', {
      context: 1,
    }).hunks.map(({ newStart, lines }) => ({ file, line: newStart, lines })),
  );
}

/** The suite's variables, as if they were a file of the prompt. */
export function variablesDiff({ before, after }: Both<Variables | undefined>): Hunk[] {
  if (!before || !after) return [];
  const fileOf = (variables: Variables) => [
    {
      file: 'variables',
      text: Object.entries(variables)
        .map(([name, value]) => `${name}: ${value}`)
        .sort()
        .join('\n'),
    },
  ];
  return promptDiff({ before: fileOf(before), after: fileOf(after) });
}
