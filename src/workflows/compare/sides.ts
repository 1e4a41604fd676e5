// Which results are set against which.

import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { groupBy } from '../../base/data/collections';
import { fingerprint } from '../../base/data/fingerprint';
import { memoize } from '../../base/data/memoize';
import { SetupError } from '../../base/text/setup-error';
import { type Condition, idOf } from '../../events/matrix';
import { isOfTasks, plannedCells, plannedIn } from '../../events/run';
import { readBaseline } from '../../formats/reports/baseline';
import { type Compared, sharedBy, substanceOf } from '../../metrics/compare/differences';
import type { Both } from '../../metrics/compare/pairs';
import type { Summary } from '../../metrics/summary';
import { cellOf, taskOf } from '../../metrics/totals';
import { contentsOf } from '../../prompt/prompt';
import { pinnedRun, type StoredRuns } from '../../store/runs';
import { claimedHeaderOf, type Opening, type StoredRun } from '../../store/stored-run';

const MAX_RUNS_BACK = 50;

export interface Side extends Compared {
  /** By their ids, the runs that its episodes lie in. */
  files: ReadonlyMap<string, StoredRun>;
}

interface Taken {
  opening: Opening;
  summary: Summary;
  task?: NonNullable<ReturnType<Side['tasks']['get']>>;
}

/** Runs of one version differ only in what they played, and by chance. */
const versionOf = memoize(({ header: { models, fingerprints }, prompt, variables }: Opening) =>
  fingerprint(contentsOf(prompt), variables, models.agent, {
    ...fingerprints,
    personas: undefined,
  }),
);

/** A side that is not named is found by `sinceBaseline`. Failing that, it is the last run, or the one before. */
export async function sidesOf(
  dir: string,
  named: Partial<Both<string>>,
  runs: StoredRuns,
): Promise<Both<Side>> {
  if (named.after && (await baselineNamed(dir, named.after)))
    throw new SetupError(`${named.after} is no stored run. A baseline can only come first.`);
  const file = named.before && (await baselineNamed(dir, named.before));
  const baseline = file && { ...readBaseline(file), files: new Map() };
  let last = await (await runs.find(dir, named.after)).opening();
  // The test of an edit that was cancelled may have left its variations as the newest runs.
  if (last.header.varied && !named.after)
    last = (await runs.openings(dir)).find(({ header }) => !header.varied) ?? last;
  const sides =
    !named.before &&
    isOfTasks(last.header) &&
    (await sinceBaseline(dir, runs, named.after ? last : undefined));
  if (sides) return sides;

  const after = await read(last);
  if (baseline && after.header.offline && !baseline.header.offline)
    throw new SetupError(
      `${file} is of a model, but the run ${after.header.id} was offline, which would hide any regression. Play it on the model.`,
    );
  if (baseline) return { before: baseline, after };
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

/** The file that a name stands for, unless it stands for a run. It may be given from the suite's folder. */
async function baselineNamed(dir: string, name: string): Promise<string | undefined> {
  const isFile = (path: string) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
  if (!/\.json$/i.test(name) && (!isFile(name) || /^(?:last|previous)$|\.jsonl$/i.test(name)))
    return undefined;
  const file = [name, resolve(dir, name)].find(isFile) ?? name;
  // A pipe can be read only once.
  const isRun =
    statSync(file, { throwIfNoEntry: false })?.isFile() && (await claimedHeaderOf(file));
  return isRun ? undefined : file;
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
    named ? read(named) : sideOf(last, await sampleOf(alike));
  const { startedAt, offline } = last.header;

  if (pinned && pinned.header.startedAt < startedAt) {
    const since = ofTasks.filter(({ header }) => header.startedAt > pinned.header.startedAt);
    const before = { ...(await read(pinned)), pinned: true };
    return { before, after: await afterOf(since.filter(isAlike)) };
  }
  const earlier = ofTasks.filter(
    (one) => one.header.startedAt < startedAt && one.header.offline === offline && !isAlike(one),
  );
  if (earlier.length === 0) return undefined;
  const after = await afterOf(ofTasks.filter(isAlike));
  const lacking = new Set(after.episodes.map(({ digest }) => cellOf(digest)));
  const taken: Taken[] = [];
  for (const version of groupBy(earlier, versionOf).values()) {
    const own = await sampleOf(version, (condition) => lacking.has(cellOf(condition)));
    for (const one of own) {
      lacking.delete(cellOf(one.summary.digest));
      taken.push(one);
    }
  }
  const sides = taken[0] && { before: await sideOf(taken[0].opening, taken), after };
  return sides && sharedBy(sides).pairs.length > 0 ? sides : undefined;
}

/**
 * One graded try of each episode that runs of one version played. It comes from the largest run, and
 * of those the newest. People play failures again, so newest tries alone would show any edit as a gain.
 */
async function sampleOf(
  openings: readonly Opening[],
  isWanted = (_: Condition) => true,
): Promise<Taken[]> {
  const taken = new Map<string, Taken>();
  const isLacking = (condition: Condition) => isWanted(condition) && !taken.has(idOf(condition));
  // A task that has been edited counts only as it was last played.
  const definers = new Map<string | null, Opening>();
  for (const opening of openings.toReversed())
    for (const { task } of plannedCells(opening.header) ?? []) definers.set(task, opening);
  for (const opening of openings.toSorted((a, b) => b.header.episodes - a.header.episodes)) {
    const { header, stored } = opening;
    if (plannedCells(header) && ![...plannedIn(header)].some(isLacking)) continue;
    const { episodes = [] } = (await stored.summary().catch(() => undefined)) ?? {};
    for (const summary of episodes) {
      const { digest } = summary;
      if (digest.verdict === 'ungraded' || !isLacking(digest)) continue;
      const id = taskOf(digest);
      const task = (await tasksOf(opening)).get(id);
      const newest = (await tasksOf(definers.get(id) ?? opening)).get(id);
      if (task?.substance === newest?.substance) taken.set(digest.id, { opening, summary, task });
    }
  }
  return [...taken.values()];
}

/** The run that this one was made from, or else the newest earlier one of its kind that shares a task with it. */
async function previousOf(after: Side, all: readonly Opening[]): Promise<Opening | undefined> {
  const { replay, proposal, varied, startedAt, offline, recorded } = after.header;
  const origin = all.find(
    ({ header }) => header.id === (replay?.run ?? (proposal ?? varied)?.base),
  );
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
async function sideOf(main: Opening, taken: readonly Taken[]): Promise<Side> {
  const whole = await read(main);
  if (taken.every(({ opening }) => opening === main)) return whole;
  const runs = new Map(taken.map(({ summary, opening }) => [summary.digest.id, opening.header.id]));
  const ungraded = whole.episodes.filter(({ digest }) => !runs.has(digest.id));
  const episodes = [...taken.map(({ summary }) => summary), ...ungraded];
  const older = taken.filter(({ opening }) => versionOf(opening) !== versionOf(main));
  // A task has the mark that it had when it was last played.
  const players = new Map(
    taken
      .toSorted((a, b) => (a.opening.header.id < b.opening.header.id ? -1 : 1))
      .map(({ summary, opening }) => [summary.digest.task, opening.header]),
  );
  const marks = [...new Set([main.header, ...players.values()])].flatMap(
    (header) =>
      header.marks?.filter(({ task }) => (players.get(task) ?? main.header) === header) ?? [],
  );
  return {
    ...whole,
    header: { ...whole.header, episodes: episodes.length, marks },
    episodes,
    tasks: new Map(
      taken
        .toReversed()
        .flatMap(({ summary, task }) => (task ? [[taskOf(summary.digest), task]] : [])),
    ),
    files: new Map(taken.map(({ opening }) => [opening.header.id, opening.stored])),
    gathered: { runs, older: [...new Set(older.map(({ summary }) => taskOf(summary.digest)))] },
  };
}

async function read(opening: Opening): Promise<Side> {
  const { stored, header, prompt, variables } = opening;
  const files = new Map([[header.id, stored]]);
  const summary = await stored.summary();
  return { ...summary, header, prompt, variables, files, tasks: await tasksOf(opening) };
}

const tasksOf = memoize(async ({ stored }: Opening): Promise<Side['tasks']> => {
  const preamble = await stored.preamble();
  return new Map(
    preamble.flatMap((event) =>
      event.type === 'task'
        ? [[event.id, { substance: substanceOf(event.spec), location: event.location }]]
        : [],
    ),
  );
});
