import type { Digest, Summary } from '../metrics/summary';
import { cellOf } from '../metrics/totals';
import type { Outcome } from '../metrics/verdict';
import { listRuns } from './run-reader';
import type { StoredRuns } from './stored-runs';

const MOST_RUNS = 200;

export interface PastOutcome extends Outcome, Omit<Summary, 'outcome' | 'digest'>, Digest {
  run: string;
  offline: boolean;
}

/** For each task and condition, its episodes in the newest run that has any. Newest first. */
export async function latestOutcomes(suiteDir: string, runs: StoredRuns): Promise<PastOutcome[]> {
  const runOfCell = new Map<string, string>();
  const latest: PastOutcome[] = [];
  for (const run of (await listRuns(suiteDir)).slice(0, MOST_RUNS)) {
    // One unreadable run must not hide the others.
    const stored = await runs
      .open(suiteDir, run)
      .summary()
      .catch(() => undefined);
    // A scored file says nothing of how the suite's tasks fare with its prompt.
    if (!stored || stored.header.recorded) continue;
    for (const { outcome, digest, ...more } of stored.episodes) {
      // Stopping a run must not wipe the verdicts of the tasks that it never reached.
      if (!outcome.ending || outcome.ending.reason === 'not-started') continue;
      const cell = cellOf(digest);
      if (!runOfCell.has(cell)) runOfCell.set(cell, run);
      if (runOfCell.get(cell) !== run) continue;
      const checks = outcome.checks.filter(({ holds }) => !holds);
      latest.push({ ...outcome, ...digest, ...more, checks, run, offline: stored.header.offline });
    }
  }
  return latest;
}
