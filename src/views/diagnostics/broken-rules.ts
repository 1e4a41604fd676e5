import { groupBy } from '../../base/data/collections';
import { memoize } from '../../base/data/memoize';
import { error } from '../../base/text/finding';
import { count } from '../../base/text/wording';
import { marked } from '../marks';
import type { SuiteState } from '../standing';

/** One finding for each rule that was broken: on its sentence, or on the rule itself if it has none. */
export const brokenRulesOn = memoize(({ outline, results }: SuiteState) => {
  const all = results.flatMap((outcome) =>
    outcome.violations.map(({ rule, detail }) => ({ rule, detail, outcome })),
  );
  const byRule = groupBy(all, ({ rule }) => rule);
  return outline.rules.flatMap(({ id, location, sentence }) => {
    const own = byRule.get(id) ?? [];
    const told = own.find(({ outcome }) => !outcome.stale && !outcome.excuse) ?? own[0];
    if (!told) return [];
    const { outcome, detail } = told;
    const { task, offline, backend, stale, excuse } = outcome;
    const tasks = new Set(
      own.flatMap((one) => (one.outcome.stale === stale ? one.outcome.task : [])),
    );
    const others = tasks.size > 1 ? ` Also in ${count(tasks.size - 1, 'other task')}.` : '';
    const message = `${marked(`In ${task}`, { offline, backend, stale, excuse })}: ${detail}${others}`;
    const finding = error(sentence ?? location, 'broken-rule', message);
    return {
      ...finding,
      ...((stale || excuse) && { severity: 'info' as const }),
      outcome,
      sentence,
    };
  });
});
