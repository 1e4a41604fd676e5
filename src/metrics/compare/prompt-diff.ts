import { structuredPatch } from 'diff';
import { sum } from '../../base/data/collections';
import { locatorOf, nameOf, type PromptFile, type Variables } from '../../prompt/prompt';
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

/** Each hunk's lines that are new, or else the line at which some were taken out. */
export function changedLines(prompts: Both<readonly PromptFile[]>): Place[][] {
  return patchesOf(prompts).map(({ prompt, line, lines }) => {
    if (!prompts.after.includes(prompt)) return [];
    const kept = lines.filter((one) => one[0] !== '-');
    const added = kept.flatMap((one, at) => (one[0] === '+' && one.length > 1 ? line + at : []));
    const gap = line + lines.findIndex((one) => one[0] !== ' ');
    const last = prompt.text.trimEnd().split('\n').length;
    const places = added.length > 0 ? added : [Math.min(gap, last)];
    return places.map((own) => placeOf(prompt, Math.max(1, own)));
  });
}

export function promptDiff(prompts: Both<readonly PromptFile[]>): Hunk[] {
  // A constant that two agents share is changed once.
  const hunks = patchesOf(prompts).map(({ prompt, line, lines }) => {
    const place = placeOf(prompt, line + lines.findIndex((one) => one[0] !== ' '));
    const key = JSON.stringify([place, lines.filter((one) => one[0] !== ' ')]);
    return [key, { ...placeOf(prompt, line), lines }] as const;
  });
  return [...new Map(hunks).values()];
}

/** Their lines count in the prompt's own text. */
function patchesOf({ before, after }: Both<readonly PromptFile[]>) {
  // A prompt of one file is the same prompt under any name.
  const isOneFile = before.length === 1 && after.length === 1;
  const find = (files: readonly PromptFile[], prompt: PromptFile) =>
    files.find((one) => isOneFile || nameOf(one) === nameOf(prompt));
  const textOf = (own?: PromptFile) => (own?.text.trim() ? `${own.text.trimEnd()}\n` : '');
  return [...after, ...before.filter((one) => !find(after, one))].flatMap((prompt) =>
    structuredPatch('', '', textOf(find(before, prompt)), textOf(find(after, prompt)), '', '', {
      context: 1,
    }).hunks.map(({ newStart, lines }) => ({ prompt, line: newStart, lines })),
  );
}

function placeOf(prompt: PromptFile, line: number): Place {
  const { file, text, part } = prompt;
  if (!part) return { file, line };
  const start = sum(text.split('\n', Math.max(0, line - 1)), (one) => one.length + 1);
  return { file, line: locatorOf(prompt)(start, start).line };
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
