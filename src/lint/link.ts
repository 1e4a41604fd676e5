import type { PromptFile } from '../suite/prompt';
import { startOf } from '../text/location';
import type { LintContext, PromptLink, ViolationKind } from './context';
import { read } from './reading/reading';
import { skipConfirmation } from './rules/skip-confirmation';
import { skipVerification } from './rules/skip-verification';

export function linkToPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  kind: ViolationKind,
  _tool: string,
): PromptLink {
  const rule =
    kind === 'unconfirmed-action'
      ? skipConfirmation
      : kind === 'before-identity'
        ? skipVerification
        : undefined;
  const at = rule?.check(read(files), context)[0]?.at;
  return {
    relation: at ? 'invited' : 'missing',
    location: at ?? startOf(files[0]?.file ?? ''),
    quote: '',
  };
}
