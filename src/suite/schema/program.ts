import * as z from 'zod';
import { text } from './common';

/** A word may have parts in quotes. A backslash escapes nothing, since Windows has it in paths. */
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const OF_A_SHELL = /^(?:&&?$|\|\|?$|\d?[<>])|;$/;

export function wordsOf(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** Why a line cannot be run as it was meant, if it cannot. */
export function lineProblem(line: string): string | undefined {
  const words = line.match(WORD) ?? [];
  if (line.replace(WORD, '').trim()) return 'A quote in this command is never closed.';
  if (words.length === 0) return 'This command is empty.';
  if (/^\w+=/.test(line))
    return 'A command runs with no shell, so its variables go under "env" or "pass_env".';
  return words.some((word) => OF_A_SHELL.test(word))
    ? 'A command runs with no shell, so it cannot have &&, |, ; or >. Put those in a script.'
    : undefined;
}

/** How any program is named. */
export const programKeys = {
  command: z
    .union([text, z.array(z.string()).min(1)])
    .describe(
      "The program and its arguments, as a line or a list. It starts in this file's folder, with no shell.",
    ),
  args: z
    .array(z.string())
    .optional()
    .describe("The program's arguments. A line in `command` is then its name alone."),
  env: z
    .record(z.string(), z.string())
    .optional()
    .describe('Variables for the program, with their values as written here.'),
  pass_env: z
    .array(text)
    .optional()
    .describe('Your environment variables that the program gets too, such as its key.'),
};

export const waitSeconds = z.number().positive().max(3600);

/** A program that prints its answer and ends. */
export const programSchema = z.strictObject({
  ...programKeys,
  timeout: waitSeconds.default(30).describe('Seconds to wait for it to end.'),
});

export type ProgramSpec = z.output<typeof programSchema>;

export const httpUrl = text.refine(
  (typed) => URL.canParse(typed) && /^https?:\/\/[^/@]+(\/|\?|$)/i.test(typed),
  { error: 'A URL starts with http:// or https:// and holds no password.' },
);
