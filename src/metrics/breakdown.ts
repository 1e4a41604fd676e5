import { groupBy } from '../base/data/collections';
import type { Verdict } from '../events/readings';
import { backendOf, showModality } from './conditions';
import type { Digest } from './summary';
import { taskOf } from './totals';
import { isUnfinished } from './unfinished';
import type { Outcome } from './verdict';

export type Tally = Record<Verdict, number>;

/** Of the `planned` episodes, those that are not among the outcomes are ungraded. */
export function tally(outcomes: readonly Pick<Outcome, 'verdict'>[], planned = 0): Tally {
  const counts = { passed: 0, failed: 0, ungraded: Math.max(0, planned - outcomes.length) };
  for (const { verdict } of outcomes) counts[verdict]++;
  return counts;
}

/** How many of the `planned` episodes a run does not hold, or holds only up to its stop. */
export function missingFrom(digests: readonly Digest[], planned: number): number {
  return Math.max(0, planned - digests.filter((one) => !one.missing && !isUnfinished(one)).length);
}

/** "1 passed, 0 failed, 9 ungraded (1 of 10 graded)". Ungraded episodes are always told. */
export function showTally({ passed, failed, ungraded }: Tally): string {
  const graded = `${passed} passed, ${failed} failed`;
  if (ungraded === 0) return graded;
  return `${graded}, ${ungraded} ungraded (${passed + failed} of ${passed + failed + ungraded} graded)`;
}

/** A row for each persona, and a column for each modality and injection. */
export function gridOf(digests: readonly Digest[]) {
  const columns = [...groupBy(digests, ({ modality }) => modality)].flatMap(([modality, group]) => {
    const label = showModality({ modality, backend: backendOf(group) });
    return [...groupBy(group, ({ injection }) => injection)].map(([injection, own]) => ({
      modality: label,
      injection,
      byPersona: groupBy(own, ({ persona }) => persona),
    }));
  });
  const rows = [...new Set(digests.map(({ persona }) => persona))].map((persona) => ({
    persona,
    cells: columns.map(({ modality, injection, byPersona }) => ({
      modality,
      injection,
      ...sliceOf(byPersona.get(persona) ?? []),
    })),
  }));
  return { columns: columns.map(({ modality, injection }) => ({ modality, injection })), rows };
}

/** Some of a run's episodes, and how they fared. `rate` is passed over graded. */
function sliceOf(digests: readonly Digest[]) {
  const counts = tally(digests);
  const graded = counts.passed + counts.failed;
  return { ...counts, digests, rate: graded > 0 ? counts.passed / graded : null };
}

export function showRate({ rate }: { rate: number | null }): string {
  if (rate === null) return '–';
  // Neither end may be reached by rounding.
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(100 * rate))) : 100 * rate}%`;
}

/** The episodes that did not pass, by their cause: failures first, then the commonest. */
export function causesOf(digests: readonly Digest[]) {
  const unpassed = digests.filter(({ cause }) => cause);
  const groups = groupBy(unpassed, ({ verdict, cause }) => `${verdict} ${cause}`);
  const causes = [...groups.values()].map((own) => {
    const { cause = '', verdict } = own[0] as Digest;
    return { cause, verdict, digests: own, tasks: [...new Set(own.map(taskOf))] };
  });
  return causes.sort(
    (a, b) =>
      Number(b.verdict === 'failed') - Number(a.verdict === 'failed') ||
      b.digests.length - a.digests.length,
  );
}
