// The one account of how a suite's episodes last fared. All that shows a result is a view of it.

import { groupBy } from '../base/data/collections';
import { type Blame, blamesOf } from '../events/blame';
import type { RunHeader } from '../events/events';
import { idOf } from '../events/matrix';
import { isOfTasks, plannedCells, plannedIn } from '../events/run';
import type { Digest, Summary } from '../metrics/summary';
import { isUnfinished } from '../metrics/unfinished';
import type { Outcome } from '../metrics/verdict';
import { describeAgent } from '../models/endpoints';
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

interface Found {
  opening: Opening;
  summary: Summary;
  at: number;
}

/** The newest result of each episode of a suite, in whichever run. Newest first. */
export async function readResults(suiteDir: string, runs: StoredRuns): Promise<Result[]> {
  const blames = groupBy(await readBlames(suiteDir).catch(() => []), ({ task }) => task);
  const openings = (await runs.openings(suiteDir)).filter(({ header }) => isOfTasks(header));
  return (await standingEpisodes(openings)).map(({ opening: { header }, summary, at }) => {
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

/** Of each episode, the try that ended last, whenever its run began. Newest first. A stop is no try. */
async function standingEpisodes(openings: readonly Opening[]): Promise<Found[]> {
  const tries = new Map<string, Found[]>();
  for (const opening of openings) {
    if (isSuperseded(opening, tries)) continue;
    // One unreadable run must not hide the others.
    const { episodes = [] } = (await opening.stored.summary().catch(() => undefined)) ?? {};
    for (const summary of episodes.filter(({ digest }) => !isUnfinished(digest))) {
      const at = Date.parse(summary.endedAt ?? opening.header.startedAt);
      const { id } = summary.digest;
      tries.set(id, [{ opening, summary, at }, ...(tries.get(id) ?? [])]);
    }
  }
  const standingAmong = (own: Found[]) =>
    own
      .sort((a, b) => a.at - b.at)
      .reduce((earlier, later) => (outlasts(earlier, later) ? earlier : later));
  return [...tries.values()].map(standingAmong).sort((a, b) => b.at - a.at);
}

/** A failure gives way only to a whole try, which is a fair one or follows an edit. */
function outlasts({ summary: { digest }, opening }: Found, later: Found): boolean {
  const { verdict, cutOff, fingerprint } = later.summary.digest;
  if (digest.verdict !== 'failed' || verdict === 'failed') return false;
  // A suite with no model of its own stays offline after any edit, so there an edit excuses nothing.
  const isEdited =
    fingerprint !== digest.fingerprint &&
    !(later.opening.header.offline && opening.header.flags?.model);
  return cutOff !== undefined || !(isEdited || isFair(later, opening));
}

/** Cached replies are older than they seem, the stand-in says nothing of a model, nor a terminal's model of the suite's. */
function isFair({ summary: { digest }, opening: { header } }: Found, earlier: Opening): boolean {
  const isOtherModel =
    header.flags?.model &&
    !earlier.header.flags?.model &&
    describeAgent(header.models) !== describeAgent(earlier.header.models);
  const isStandIn = header.offline && !earlier.header.offline;
  return !digest.cutOff && !digest.cached && !isOtherModel && !isStandIn;
}

/** Most runs need not be read: each episode that they planned has had a fair try since their last write. */
function isSuperseded(opening: Opening, tries: ReadonlyMap<string, readonly Found[]>): boolean {
  const replaces = (later: Found) =>
    later.at >= opening.modified + MTIME_STEP_MS && isFair(later, opening);
  for (const condition of plannedIn(opening.header))
    if (!tries.get(idOf(condition))?.some(replaces)) return false;
  return plannedCells(opening.header) !== undefined;
}
