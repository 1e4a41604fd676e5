import { error, findQuote } from '../../base/text/finding';
import type { Blame } from '../../events/blame';
import { lastOfTask } from '../../store/latest';
import { OFFLINE_BLAME, showEvidence } from '../../workflows/blame/wording';
import { marked } from '../marks';
import type { PromptFinding } from '../prompts';
import type { SuiteState } from '../suites';

/** A measured cause follows its sentence through edits, and goes when that sentence does. */
export function causesOn(
  { outline, latest }: SuiteState,
  textOf: (file: string) => string,
): PromptFinding[] {
  const told = new Set<Blame>();
  return outline.tasks.flatMap(({ id, fingerprint }) =>
    lastOfTask(latest, id).flatMap((outcome) => {
      const { blame } = outcome;
      if (!blame || told.has(blame)) return [];
      told.add(blame);
      const { offline, failure, causes } = blame;
      const stale = fingerprint !== blame.fingerprint;
      return causes.flatMap((cause) => {
        const at = findQuote(cause.file, textOf(cause.file), cause.text, cause.line);
        if (!at) return [];
        const message = `${marked(`In ${id}`, { offline, stale })}: the agent ${failure.deed}. ${showEvidence(cause)}${offline ? ` ${OFFLINE_BLAME}` : ''}`;
        // A placeholder may stand for a whole policy.
        const hasPlaceholder = /\{[\w .-]+\}/.test(cause.text);
        const removal = { title: 'Remove this sentence', location: at, text: '' };
        const finding = error(at, 'cause', message, hasPlaceholder ? undefined : removal);
        return { ...finding, outcome, ...(stale && { severity: 'info' as const }) };
      });
    }),
  );
}
