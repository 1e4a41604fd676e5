import { error, type Finding } from '../base/text/finding';
import { byPosition } from '../base/text/location';
import type { LintContext } from './context';
import type { PromptFile } from './prompt';
import { parsePrompt } from './reading/reading';
import { RULES } from './rules';
import { silencedIn } from './silence';

/** The files together are one prompt: a rule in one of them guards a tool named in another. */
export function lintPrompt(
  files: readonly PromptFile[],
  context: LintContext,
  rules = RULES,
): Finding[] {
  // With no file there is nowhere to put a finding, and the suite tells why there is none.
  if (files.length === 0) return [];
  const prompt = parsePrompt(files);
  const silenced = silencedIn(files);
  return rules
    .flatMap(({ id, severity: usual, check }): Finding[] => {
      const severity = context.severities?.[id] ?? usual;
      if (severity === 'off') return [];
      return check(prompt, context).map(({ at, message, fix }) => ({
        ...error(at, id, message, fix),
        severity,
      }));
    })
    .filter((finding) => !silenced(finding))
    .sort(byPosition);
}
