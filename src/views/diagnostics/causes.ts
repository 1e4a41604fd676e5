import { error } from '../../base/text/finding';
import type { Blame } from '../../events/blame';
import { isStaleCause } from '../../metrics/stale';
import { fixOf } from '../../prompt/edit';
import { findQuote } from '../../prompt/find-quote';
import type { PromptFile } from '../../prompt/prompt';
import { OFFLINE_BLAME, showEvidence } from '../../workflows/blame/wording';
import { marked } from '../marks';
import type { PromptFinding } from '../prompts';
import type { SuiteState } from '../standing';

/** A measured cause follows its sentence through edits, and goes when that sentence does. */
export function causesOn(
  { outline, results }: SuiteState,
  files: readonly PromptFile[],
): PromptFinding[] {
  const told = new Set<Blame>();
  return results.flatMap((outcome) => {
    const { blame, task } = outcome;
    if (!blame || told.has(blame)) return [];
    told.add(blame);
    const { offline, failure, causes } = blame;
    const stale = isStaleCause(blame, outline.fingerprints);
    return causes.flatMap((cause) => {
      const found = findQuote(files, cause.text, cause);
      if (!found) return [];
      const where = failure.picked ? `In ${task}, message ${failure.message}` : `In ${task}`;
      const message = `${marked(where, { offline, stale })}: the agent ${failure.deed}. ${showEvidence(cause)}${offline ? ` ${OFFLINE_BLAME}` : ''}`;
      // A placeholder may stand for a whole policy, and a turn that the user asked about may be right.
      const isNeeded = failure.picked || /\{[\w .-]+\}/.test(cause.text);
      const removal = fixOf('Remove this sentence', found.prompt, found, '');
      const rule = failure.picked ? 'explanation' : 'cause';
      const finding = error(found.at, rule, message, isNeeded ? undefined : removal);
      return {
        ...finding,
        outcome,
        ...((stale || failure.picked) && { severity: 'info' as const }),
      };
    });
  });
}
