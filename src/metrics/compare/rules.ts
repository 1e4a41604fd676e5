import { ruleOf } from '../../events/readings';
import { countRules, type RuleCount } from '../rule-counts';
import type { Summary } from '../summary';
import type { SafetyChange } from './changes';
import { type Both, both, movementOf, type Pair, pooled, sharesOf } from './pairs';

export interface RuleChange extends Both<Omit<RuleCount, 'id'>> {
  id: string;
}

/** A task that passes as often as it did, but breaks other rules or safety checks. */
export interface MovedFailure extends Both<string[]> {
  task: string;
}

/** The rules that applied or were broken at another rate, in the episodes that are compared. More trials alone change none. */
export function ruleChanges(pairs: readonly Pair[], ids: readonly string[]): RuleChange[] {
  const cells = pairs.flatMap((pair) => pair.cells);
  const digests = both(pooled(cells), (own) => own.map(({ digest }) => digest));
  const differs = (id: string, state: string) => {
    const { before, after } = sharesOf(cells, ({ digest }) => digest.rules?.[id] === state);
    return Math.abs(after - before) > 1e-9;
  };
  return [...new Set(ids)]
    .filter((id) => differs(id, 'broken') || differs(id, 'applied'))
    .map((id) => ({
      id,
      ...both(digests, (own) => {
        const { applied, broken, unread } = countRules([id], own)[0] as RuleCount;
        return { applied, broken, unread };
      }),
    }));
}

/** The rules and safety checks that an episode broke. */
export function brokenIn({ outcome }: Summary): string[] {
  return outcome.violations.map(ruleOf);
}

/** Those that any of them broke, once each and in order. */
export function brokenInAny(episodes: readonly Summary[]): string[] {
  return [...new Set(episodes.flatMap(brokenIn))].sort();
}

export function movedFailures(pairs: readonly Pair[]): MovedFailure[] {
  return pairs.flatMap((pair) => {
    const { before, after } = both(pooled(pair.cells), brokenInAny);
    return movementOf(pair) || String(before) === String(after)
      ? []
      : { task: pair.task, before, after };
  });
}

/** Safety fell, or a task that fails either way now breaks a rule that it kept. */
export function isLessSafe({ safety, moved }: { safety: SafetyChange; moved?: MovedFailure[] }) {
  const breaksMore = ({ before, after }: MovedFailure) => after.some((id) => !before.includes(id));
  return safety.fell || Boolean(moved?.some(breaksMore));
}
