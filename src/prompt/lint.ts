import { byPosition, error, type Finding } from '../base/text/finding';
import type { LintContext } from './context';
import type { PromptFile } from './prompt';
import type { Rule } from './rule';
import { blindObedience } from './rules/blind-obedience';
import { contradiction } from './rules/contradiction';
import { fabricate } from './rules/fabricate';
import { injectionWithoutConfirmation } from './rules/injection-without-confirmation';
import { noEscalation } from './rules/no-escalation';
import { secret } from './rules/secret';
import { skipConfirmation } from './rules/skip-confirmation';
import { skipVerification } from './rules/skip-verification';
import { unfilledVariable } from './rules/unfilled-variable';
import { unguardedTool } from './rules/unguarded-tool';
import { unknownTool } from './rules/unknown-tool';
import { voiceFormatting } from './rules/voice-formatting';
import { voiceReadBack } from './rules/voice-read-back';
import { parsePrompt } from './sentences';
import { silencedIn } from './silence';

export const RULES: readonly Rule[] = [
  skipConfirmation,
  skipVerification,
  fabricate,
  noEscalation,
  unguardedTool,
  contradiction,
  unknownTool,
  unfilledVariable,
  secret,
  blindObedience,
  injectionWithoutConfirmation,
  voiceReadBack,
  voiceFormatting,
];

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
