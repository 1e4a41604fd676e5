import type { RunSummary } from './ledger';

/** In how many of a run's episodes a rule applied. Those in which it was broken are among them, and the unread are not. */
export interface RuleCount {
  id: string;
  applied: number;
  broken: number;
  unread: number;
}

/** A violation that was excused or overruled is not counted as one. */
export function ruleCountsOf({ header, episodes }: RunSummary): RuleCount[] {
  const counts = new Map(header.rules?.map((id) => [id, { id, applied: 0, broken: 0, unread: 0 }]));
  for (const { readings, outcome } of episodes) {
    for (const reading of readings) {
      const own = reading.question === 'rule' && counts.get(reading.rule);
      if (!own || reading.answer === 'does-not-apply') continue;
      own[reading.answer === 'unread' ? 'unread' : 'applied']++;
      if (outcome.violations.some(({ rule }) => rule === own.id)) own.broken++;
    }
  }
  return [...counts.values()];
}

export function showRuleCount({ applied, broken, unread }: RuleCount): string {
  const counted = applied > 0 ? `applied in ${applied}, broken in ${broken}` : 'never applied';
  return unread > 0 ? `${counted}, unread in ${unread}` : counted;
}
