import { groupBy } from '../base/data/group';
import { showModality } from './conditions';
import type { Digest } from './summary';
import { type Tally, tally } from './tally';
import { taskOf } from './totals';

/** Some of a run's episodes, and how they fared. */
export interface Slice extends Tally {
  digests: readonly Digest[];
  /** Passed over graded. */
  rate: number | null;
}

export function sliceOf(digests: readonly Digest[]): Slice {
  const counts = tally(digests);
  const graded = counts.passed + counts.failed;
  return { ...counts, digests, rate: graded > 0 ? counts.passed / graded : null };
}

export function showRate({ rate }: Slice): string {
  if (rate === null) return '–';
  // Neither end may be reached by rounding.
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(100 * rate))) : 100 * rate}%`;
}

/** A row for each persona, and a column for each modality and injection. */
export function gridOf(digests: readonly Digest[]) {
  const columns = [...groupBy(digests, ({ modality }) => modality).values()].flatMap((group) => {
    const label = showModality(group.find(({ backend }) => backend) ?? (group[0] as Digest));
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

/** The episodes that did not pass, by their cause: failures first, then the commonest. */
export function causesOf(digests: readonly Digest[]) {
  const groups = groupBy(
    digests.filter(({ cause }) => cause),
    ({ verdict, cause }) => `${verdict} ${cause}`,
  );
  return [...groups.values()]
    .map((own) => {
      const { cause = '', verdict } = own[0] as Digest;
      return {
        cause,
        verdict,
        digests: own,
        tasks: [...new Set(own.map(taskOf))],
      };
    })
    .sort(
      (a, b) =>
        Number(b.verdict === 'failed') - Number(a.verdict === 'failed') ||
        b.digests.length - a.digests.length,
    );
}
