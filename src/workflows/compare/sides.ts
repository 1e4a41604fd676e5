// Which results are set against which.

import { groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import { memoize } from '../../base/data/memoize';
import { SetupError } from '../../base/text/setup-error';
import { isOfTasks } from '../../events/run';
import { type Compared, sharedBy, substanceOf } from '../../metrics/compare/differences';
import type { Both } from '../../metrics/compare/pairs';
import { missingFromRun } from '../../metrics/run-metrics';
import { cellOf } from '../../metrics/totals';
import { type Found, newestEpisodes } from '../../store/results';
import { pinnedRun, type StoredRuns } from '../../store/runs';
import type { Opening, StoredRun } from '../../store/stored-run';

const MAX_RUNS_BACK = 50;

interface Side extends Compared {
  /** By their ids, the runs that its episodes lie in. */
  files: ReadonlyMap<string, StoredRun>;
}

/** Runs of one version differ only in what they played, and by chance. */
const versionOf = memoize(({ header: { models, fingerprints }, prompt, variables }: Opening) =>
  fingerprint(prompt, variables, models.agent, { ...fingerprints, personas: undefined }),
);

/** A side that is not named is found by `sinceBaseline`. Failing that, it is the last run, or the one before. */
export async function sidesOf(
  dir: string,
  named: Partial<Both<string>>,
  runs: StoredRuns,
): Promise<Both<Side>> {
  const last = await (await runs.find(dir, named.after)).opening();
  const sides =
    !named.before &&
    isOfTasks(last.header) &&
    (await sinceBaseline(dir, runs, named.after ? last : undefined));
  if (sides) return sides;

  const after = await read(last);
  const first =
    named.before && named.before !== 'previous'
      ? await (await runs.find(dir, named.before)).opening()
      : await previousOf(after, await runs.openings(dir));
  if (!first)
    throw new SetupError('No earlier run of the same kind shares a graded task with that one.', {
      remedy: 'name-runs',
    });
  if (first.stored.file === last.stored.file)
    throw new SetupError('Both are the same run. Name two, or none.');
  return { before: await read(first), after };
}

/**
 * A run, or else all results of the newest version, against the pinned run. With none pinned, each
 * task is set against its own latest result under an earlier version.
 */
export async function sinceBaseline(
  dir: string,
  runs: StoredRuns,
  named?: Opening,
): Promise<Both<Side> | undefined> {
  const all = await runs.openings(dir);
  const pinnedId = await pinnedRun(dir);
  const pinned = all.find(({ header }) => header.id === pinnedId);
  const ofTasks = all.filter(({ header }) => isOfTasks(header));
  const last = named ?? ofTasks[0];
  if (!last) return undefined;
  const isAlike = (other: Opening) => versionOf(other) === versionOf(last);
  const afterOf = async (alike: readonly Opening[]) =>
    named ? read(named) : gather(last, await newestEpisodes(alike));

  if (pinned && pinned.header.id !== last.header.id) {
    const since = ofTasks.filter(({ header }) => header.startedAt > pinned.header.startedAt);
    const before = { ...(await read(pinned)), pinned: true };
    return { before, after: await afterOf(since.filter(isAlike)) };
  }
  const { startedAt, offline } = last.header;
  const earlier = ofTasks.filter(
    (one) => one.header.startedAt < startedAt && one.header.offline === offline && !isAlike(one),
  );
  if (earlier.length === 0) return undefined;
  const after = await afterOf(ofTasks.filter(isAlike));
  const cells = new Set(after.episodes.map(({ digest }) => cellOf(digest)));
  const found = await newestEpisodes(
    earlier,
    (digest) => digest.verdict !== 'ungraded' && cells.has(cellOf(digest)),
  );
  const sides = found[0] && { before: await gather(found[0].opening, found), after };
  return sides && sharedBy(sides).pairs.length > 0 ? sides : undefined;
}

/** The run that this one was made from, or else the newest earlier one of its kind that shares a task with it. */
async function previousOf(after: Side, all: readonly Opening[]): Promise<Opening | undefined> {
  const { replay, proposal, startedAt, offline, recorded } = after.header;
  const origin = all.find(({ header }) => header.id === (replay?.run ?? proposal?.base));
  if (origin) return origin;
  const isLike = ({ header }: Opening) =>
    header.startedAt < startedAt &&
    header.offline === offline &&
    (recorded ? header.recorded : isOfTasks(header));
  for (const opening of all.filter(isLike).slice(0, MAX_RUNS_BACK)) {
    const before = await read(opening).catch(() => undefined);
    if (before && sharedBy({ before, after }).pairs.length > 0) return opening;
  }
  return undefined;
}

/** Episodes of several runs as one side, which goes by the name and the prompt of `main`. */
async function gather(main: Opening, found: readonly Found[]): Promise<Side> {
  const whole = await read(main);
  // A cell's trials are all of one version, and a task's are all of one definition.
  const sameVersion = likeNewest(
    found,
    ({ summary }) => cellOf(summary.digest),
    ({ opening }) => versionOf(opening),
  );
  if (sameVersion.every(({ opening }) => opening === main)) return whole;
  const specs = new Map<Opening, Side['tasks']>();
  for (const { opening } of sameVersion)
    if (!specs.has(opening)) specs.set(opening, await tasksOf(opening.stored));
  const taskOf = ({ summary }: Found) => summary.digest.task ?? '';
  const specOf = (one: Found) => specs.get(one.opening)?.get(taskOf(one));
  const kept = likeNewest(sameVersion, taskOf, (one) => substanceOf(specOf(one)));
  const older = kept.filter(({ opening }) => versionOf(opening) !== versionOf(main));
  return {
    ...whole,
    header: { ...whole.header, episodes: kept.length + missingFromRun(whole) },
    episodes: kept.map(({ summary }) => summary),
    tasks: new Map(
      kept.flatMap((one) => [specOf(one) ?? []].flat().map((spec) => [taskOf(one), spec] as const)),
    ),
    files: new Map(kept.map(({ opening }) => [opening.header.id, opening.stored])),
    gathered: {
      runs: new Map(kept.map(({ summary, opening }) => [summary.digest.id, opening.header.id])),
      older: [...new Set(older.map(taskOf))],
    },
  };
}

/** Of each group, those that have the same `trait` as its first. */
function likeNewest(
  found: readonly Found[],
  groupOf: (one: Found) => string,
  trait: (one: Found) => string,
): Found[] {
  return [...groupBy(found, groupOf).values()].flatMap((own) => {
    const [newest] = own.slice(0, 1).map(trait);
    return own.filter((one) => trait(one) === newest);
  });
}

async function read({ stored, header, prompt, variables }: Opening): Promise<Side> {
  const files = new Map([[header.id, stored]]);
  const summary = await stored.summary();
  return { ...summary, header, prompt, variables, files, tasks: await tasksOf(stored) };
}

async function tasksOf(stored: StoredRun): Promise<Side['tasks']> {
  const preamble = await stored.preamble();
  return new Map(
    preamble.flatMap((event) => (event.type === 'task' ? [[event.id, event.spec]] : [])),
  );
}
