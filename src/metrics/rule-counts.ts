import type { RunSummary } from './ledger';
import type { Digest } from './summary';

/** In how many of a run's episodes a rule applied. Those in which it was broken are among them, and the unread are not. */
export interface RuleCount {
  id: string;
  applied: number;
  broken: number;
  unread: number;
}

export function ruleCountsOf({ header, episodes }: RunSummary): RuleCount[] {
  return countRules(
    header.rules,
    episodes.map(({ digest }) => digest),
  );
}

export function countRules(ids: readonly string[] = [], digests: readonly Digest[]): RuleCount[] {
  return ids.map((id) => {
    const having = (state: string) => digests.filter(({ rules }) => rules?.[id] === state).length;
    const broken = having('broken');
    return { id, applied: having('applied') + broken, broken, unread: having('unread') };
  });
}

/** The rules that need a look come first. */
export function worstFirst(counts: readonly RuleCount[]): RuleCount[] {
  return counts.toSorted(
    (a, b) => b.broken - a.broken || b.unread - a.unread || b.applied - a.applied,
  );
}

export function showRuleCount({ applied, broken, unread }: RuleCount): string {
  const parts = [
    applied > 0 && `applied in ${applied}, broken in ${broken}`,
    unread > 0 && `unread in ${unread}`,
  ];
  return parts.filter(Boolean).join(', ') || 'never applied';
}
