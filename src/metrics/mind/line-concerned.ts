import type { Location } from '../../base/text/finding';
import { locatorOf, type PromptFile } from '../../prompt/prompt';
import type { Misalignment } from './misalignment';

const ON_HEARING = /\b(?:read\b.{0,60}\bback|spell|repeat\b.{0,40}\bback|mishear)/i;

/**
 * The prompt's rule on hearing, if a mishearing is behind it. A line that only names the tool
 * concerned had no part in a misunderstanding.
 */
export function lineConcerned(
  { misheard }: Misalignment,
  files: readonly PromptFile[],
): Location | undefined {
  return (misheard ? files : []).flatMap((prompt) => {
    const found = [...prompt.text.matchAll(/.+/g)].find(([line]) => ON_HEARING.test(line));
    return found ? locatorOf(prompt)(found.index, found.index + found[0].length) : [];
  })[0];
}
