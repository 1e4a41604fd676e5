import { type Location, startOf } from '../../base/text/location';
import { inWords } from '../../base/text/wording';
import type { PromptFile } from '../../prompt/prompt';
import type { Misalignment } from './misalignment';

const ON_HEARING = /\b(?:read\b.{0,60}\bback|spell|repeat\b.{0,40}\bback|mishear)/i;

/** The first line of the prompt that speaks of what went wrong: of hearing, or of the tool by its name. */
export function lineConcerned(
  { tool, misheard }: Misalignment,
  files: readonly PromptFile[],
): Location | undefined {
  const names = tool ? [tool.toLowerCase(), inWords(tool)] : [];
  const tests = [
    ...(misheard ? [(line: string) => ON_HEARING.test(line)] : []),
    (line: string) => names.some((name) => line.toLowerCase().includes(name)),
  ];
  for (const test of tests) {
    for (const { file, text } of files) {
      const lines = text.split('\n');
      const at = lines.findIndex(test);
      if (at >= 0) return { ...startOf(file, at + 1), endColumn: (lines[at]?.length ?? 0) + 1 };
    }
  }
  return undefined;
}
