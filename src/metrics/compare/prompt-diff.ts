import { structuredPatch } from 'diff';
import type { PromptFile, Variables } from '../../prompt/prompt';
import { type Both, both } from './pairs';

/** A stretch of one file. Each line starts with a space, `-` or `+`. */
export interface Hunk {
  file: string;
  line: number;
  lines: string[];
}

export interface Place {
  file: string;
  line: number;
}

/** Each hunk's lines that are new in `files`, or else the line at which some were taken out. */
export function changedLines(hunks: readonly Hunk[], files: readonly PromptFile[]): Place[][] {
  return hunks.map(({ file, line, lines }) => {
    const text = files.find((one) => one.file === file)?.text;
    if (text === undefined) return [];
    const kept = lines.filter((one) => one[0] !== '-');
    const added = kept.flatMap((one, at) => (one[0] === '+' && one.length > 1 ? line + at : []));
    const gap = line + lines.findIndex((one) => one[0] !== ' ');
    const places = added.length > 0 ? added : [Math.min(gap, text.trimEnd().split('\n').length)];
    return places.map((own) => ({ file, line: Math.max(1, own) }));
  });
}

export function promptDiff({ before, after }: Both<readonly PromptFile[]>): Hunk[] {
  // A prompt of one file is the same prompt under any name.
  const isOneFile = before.length === 1 && after.length === 1;
  const textOf = (files: readonly PromptFile[], name: string) => {
    const own = files.find(({ file }) => isOneFile || file === name);
    return own?.text.trim() ? `${own.text.trimEnd()}\n` : '';
  };
  const names = isOneFile ? after : [...after, ...before];
  return [...new Set(names.map(({ file }) => file))].flatMap((file) =>
    structuredPatch(file, file, textOf(before, file), textOf(after, file), '', '', {
      context: 1,
    }).hunks.map(({ newStart, lines }) => ({ file, line: newStart, lines })),
  );
}

/** The suite's variables, as if they were a file of the prompt. */
export function variablesDiff({ before, after }: Both<Variables | undefined>): Hunk[] {
  if (!before || !after) return [];
  const asFiles = (variables: Variables) => {
    const lines = Object.entries(variables).map(([name, value]) => `${name}: ${value}`);
    return [{ file: 'variables', text: lines.sort().join('\n') }];
  };
  return promptDiff(both({ before, after }, asFiles));
}
