import { groupBy } from '../base/data/collections';
import { memoize } from '../base/data/memoize';
import { type Blame, standingAmong } from '../events/blame';
import { isOfPrompt } from '../events/run';
import type { Digest, Summary } from '../metrics/summary';
import { cellOf } from '../metrics/totals';
import type { Outcome } from '../metrics/verdict';
import { readBlames } from './notes';
import { listRuns, type StoredRuns } from './runs';

const MAX_RUNS = 200;

export interface PastOutcome extends Outcome, Omit<Summary, 'outcome' | 'digest'>, Digest {
  run: string;
  offline: boolean;
  /** The newest search for the cause of this episode, or of the same failure of its task. */
  blame?: Blame;
}

const byTask = memoize((latest: readonly PastOutcome[]) => groupBy(latest, ({ task }) => task));

/** For each task and condition, its episodes in the newest run that has any. Newest first. */
export async function latestOutcomes(suiteDir: string, runs: StoredRuns): Promise<PastOutcome[]> {
  const runOfCell = new Map<string, string>();
  const latest: PastOutcome[] = [];
  const blames = groupBy(await readBlames(suiteDir).catch(() => []), ({ task }) => task);
  for (const run of (await listRuns(suiteDir)).slice(0, MAX_RUNS)) {
    // One unreadable run must not hide the others.
    const stored = await runs
      .open(suiteDir, run)
      .summary()
      .catch(() => undefined);
    // A replay is only part of an episode.
    if (!stored || !isOfPrompt(stored.header) || stored.header.replay) continue;
    const { offline } = stored.header;
    for (const { outcome, digest, ...more } of stored.episodes) {
      // Stopping a run must not wipe the verdicts of the tasks that it never reached.
      if (!outcome.ending || outcome.ending.reason === 'not-started') continue;
      const cell = cellOf(digest);
      if (!runOfCell.has(cell)) runOfCell.set(cell, run);
      if (runOfCell.get(cell) !== run) continue;
      const checks = outcome.checks.filter(({ holds }) => !holds);
      const own = blames
        .get(digest.task ?? '')
        ?.filter(
          (one) =>
            (one.run === run && one.episode === digest.id) ||
            (one.offline === offline &&
              digest.cause !== undefined &&
              one.failure.cause === digest.cause),
        );
      // What the user has ruled to be no failure has no cause.
      const [blame] =
        outcome.overruled && outcome.verdict !== 'failed' ? [] : standingAmong(own ?? []);
      latest.push({ ...outcome, ...digest, ...more, checks, run, offline, blame });
    }
  }
  return latest;
}

/** A task's episodes in the newest run that has it. */
export function lastOfTask(latest: readonly PastOutcome[], task: string): PastOutcome[] {
  const own = byTask(latest).get(task) ?? [];
  return own.filter(({ run }) => run === own[0]?.run);
}

/** The results that still speak of their tasks, in any run. The stand-in's are never mixed with a model's. */
export function currentOf(
  latest: readonly PastOutcome[],
  tasks: readonly { id: string; fingerprint?: string }[],
): PastOutcome[] {
  return tasks
    .flatMap(({ id, fingerprint }) =>
      (byTask(latest).get(id) ?? []).filter((one) => one.fingerprint === fingerprint),
    )
    .filter(({ offline }) => offline === latest[0]?.offline);
}
