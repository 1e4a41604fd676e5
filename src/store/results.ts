// The one account of how a suite's episodes last fared. All that shows a result is a view of it.

import { groupBy } from '../base/data/collections';
import { type Blame, blamesOf } from '../events/blame';
import type { RunHeader } from '../events/events';
import { conditionsIn, idOf } from '../events/matrix';
import { isOfTasks, plannedCells } from '../events/run';
import type { Digest, Summary } from '../metrics/summary';
import { isUnfinished } from '../metrics/unfinished';
import type { Outcome } from '../metrics/verdict';
import { readBlames } from './notes';
import type { StoredRuns } from './runs';
import type { Opening } from './stored-run';

/** A file system may round the time of a write down by this much. */
const MTIME_STEP_MS = 2000;

export interface Result
  extends Outcome,
    Digest,
    Pick<Summary, 'faults' | 'misalignment'>,
    Pick<RunHeader, 'offline' | 'seed' | 'flags'> {
  task: string;
  run: string;
  /** When it ended. */
  at: number;
  /** The newest search for the cause of this episode, or of the same failure of its task. */
  blame?: Blame;
}

export interface Found {
  opening: Opening;
  summary: Summary;
  at: number;
}

/** The newest result of each episode of a suite, in whichever run. Newest first. */
export async function readResults(suiteDir: string, runs: StoredRuns): Promise<Result[]> {
  const blames = groupBy(await readBlames(suiteDir).catch(() => []), ({ task }) => task);
  const openings = (await runs.openings(suiteDir)).filter(({ header }) => isOfTasks(header));
  return (await newestEpisodes(openings)).map(({ opening: { header }, summary, at }) => {
    const { outcome, digest, faults, misalignment } = summary;
    const { id: run, offline, seed, flags } = header;
    const task = digest.task ?? '';
    const checks = outcome.checks.filter(({ holds }) => !holds);
    // What the user has ruled to be no failure has no cause.
    const isCleared = outcome.overruled && outcome.verdict !== 'failed';
    const [blame] = isCleared ? [] : blamesOf(blames.get(task) ?? [], header, digest);
    const about = { task, run, at, offline, seed, flags, blame };
    return { ...outcome, ...digest, checks, faults, misalignment, ...about };
  });
}

/** Of each episode, the one that ended last, whenever its run began. Newest first. A stop leaves the earlier one standing. */
export async function newestEpisodes(
  openings: readonly Opening[],
  counts = (digest: Digest) => !isUnfinished(digest),
): Promise<Found[]> {
  const newest = new Map<string, Found>();
  for (const opening of openings) {
    if (isSuperseded(opening, newest)) continue;
    // One unreadable run must not hide the others.
    const { episodes = [] } = (await opening.stored.summary().catch(() => undefined)) ?? {};
    for (const summary of episodes.filter(({ digest }) => counts(digest))) {
      const at = Date.parse(summary.endedAt ?? opening.header.startedAt);
      const { id } = summary.digest;
      if (at > (newest.get(id)?.at ?? -1)) newest.set(id, { opening, summary, at });
    }
  }
  return [...newest.values()].sort((a, b) => b.at - a.at);
}

/** Most runs need not be read: each episode that they planned has been played since their last write. */
function isSuperseded({ header, modified }: Opening, newest: ReadonlyMap<string, Found>): boolean {
  const cells = plannedCells(header);
  for (const condition of conditionsIn(cells ?? [], header.sweep?.shard))
    if ((newest.get(idOf(condition))?.at ?? 0) < modified + MTIME_STEP_MS) return false;
  return cells !== undefined;
}
