import { basename } from 'node:path';
import { fingerprint } from '../base/data/fingerprint';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import type { RunHeader } from '../events/events';
import { isOfPrompt } from '../events/run';
import { type Comparison, compareRuns, passRateChange } from '../metrics/compare/comparison';
import { type Compared, sharedBy, suiteChanges } from '../metrics/compare/differences';
import { divergenceOf } from '../metrics/compare/divergence';
import type { Both } from '../metrics/compare/pairs';
import { tallyOfRun } from '../metrics/run-metrics';
import { listHeaders, StoredRuns } from '../store/runs';
import type { StoredRun } from '../store/stored-run';

const MAX_DIVERGENCES = 20;
const MAX_RUNS_BACK = 50;

export type LatestRun = NonNullable<Awaited<ReturnType<typeof latestRunOf>>>;

export interface CompareRequest extends Partial<Both<string>> {
  /** It has its conversations read, as the first of the changed tasks do. */
  task?: string;
}

/** By default, the last run against the one before it, which is also called `previous`. */
export async function compare(
  dir: string,
  { before: first = 'previous', after: second, task }: CompareRequest,
  runs = new StoredRuns(),
): Promise<Comparison> {
  const after = await runs.find(dir, second);
  const before =
    first === 'previous' ? await previousOf(dir, runs, after) : await runs.find(dir, first);
  if (!before)
    throw new SetupError('No earlier run of the same kind shares a graded task with that one.', {
      remedy: 'name-runs',
    });
  if (before.file === after.file)
    throw new SetupError(
      'Both are the same run. With no run named, the last is compared with the one before it.',
    );
  const comparison = compareRuns({ before: await read(before), after: await read(after) });
  for (const [at, changed] of comparison.changed.entries()) {
    if (at >= MAX_DIVERGENCES && changed.task !== task) continue;
    changed.parting = divergenceOf({
      before: await before.episode(changed.episodes.before.id),
      after: await after.episode(changed.episodes.after.id),
    });
  }
  const changed = comparison.changed.map(({ task }) => task);
  if (task !== undefined && !changed.includes(task))
    throw new SetupError(
      `"${task}" is no task that changed. ${changed.length > 0 ? suggestion(task, changed) : 'None did.'}`,
    );
  return comparison;
}

/** The run that this one was made from, or else the newest earlier one of its kind that shares a task with it. */
async function previousOf(
  dir: string,
  runs: StoredRuns,
  stored: StoredRun,
): Promise<StoredRun | undefined> {
  const after = await read(stored);
  const { replay, proposal, startedAt, offline, recorded } = after.header;
  const origin = replay?.run ?? proposal?.base;
  const isLike = (other: RunHeader) =>
    other.startedAt < startedAt &&
    other.offline === offline &&
    !other.replay &&
    (recorded ? other.recorded : isOfPrompt(other));
  const headers = await listHeaders(dir);
  if (headers.some(({ id }) => id === origin)) return runs.open(dir, origin ?? '');
  for (const { id } of headers.filter(isLike).slice(0, MAX_RUNS_BACK)) {
    const before = await read(runs.open(dir, id)).catch(() => undefined);
    if (before && sharedBy({ before, after }).pairs.length > 0) return runs.open(dir, id);
  }
  return undefined;
}

/** The newest run of a suite's prompt, and how it differs from the one before. */
export async function latestRunOf(dir: string, runs: StoredRuns) {
  const newest = (await listHeaders(dir)).find(isOfPrompt);
  if (!newest) return undefined;
  const stored = runs.open(dir, newest.id);
  const after = await read(stored);
  const previous = await previousOf(dir, runs, stored);
  const both = previous && { before: await read(previous), after };
  return {
    run: newest.id,
    offline: newest.offline,
    isReplay: newest.replay !== undefined,
    tally: tallyOfRun(after),
    /** The fingerprint of the prompt that it ran. */
    prompt: fingerprint(after.prompt),
    change: both && { ...passRateChange(sharedBy(both).pairs), edits: suiteChanges(both) },
  };
}

async function read(stored: StoredRun): Promise<Compared> {
  const { header, ...results } = await stored.summary();
  const preamble = await stored.preamble();
  const written = preamble.find((event) => event.type === 'written');
  // Without the files as written, there is the prompt as the first task's agent got it.
  const { text = '', origins = [] } = preamble.find((event) => event.type === 'prompt') ?? {};
  return {
    header: { ...header, id: basename(stored.file, '.jsonl') },
    ...results,
    tasks: new Map(
      preamble.flatMap((event) => (event.type === 'task' ? [[event.id, event.spec]] : [])),
    ),
    variables: written?.variables,
    prompt: written?.files ?? [{ file: origins[0]?.file ?? 'prompt', text }],
  };
}
