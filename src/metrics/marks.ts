// Tasks that are marked `skip` or `known_failure`.

import { groupBy } from '../base/data/collections';
import { memoize } from '../base/data/memoize';
import { count, excerpt, sentence } from '../base/text/wording';
import type { RunHeader, TaskMark } from '../events/header';
import type { RunSummary } from './ledger';

const MAX_SHOWN = 40;

export interface MarkedTask extends TaskMark {
  /** It is a known failure, and every trial passed. */
  passes?: true;
  /** In a comparison: the first run had it unmarked and passing. */
  wasPassing?: true;
}

export function marksOf({ header: { marks = [], sweep }, episodes }: RunSummary): MarkedTask[] {
  // A shard has only some of a task's trials.
  const byTask = groupBy(
    marks.length > 0 && !sweep?.shard ? episodes : [],
    ({ digest }) => digest.task,
  );
  return marks.map((mark) =>
    byTask.get(mark.task)?.every(({ digest }) => digest.verdict === 'passed')
      ? { ...mark, passes: true }
      : mark,
  );
}

/** Why the task is expected to fail, if it is. */
export function knownFailureOf({ header }: RunSummary, task: string | null): string | undefined {
  return header.marks?.find((one) => one.task === task && one.mark === 'known_failure')?.reason;
}

/** Their failures fail no run and stop no pull request. */
export function markedTasks({ marks = [] }: RunHeader): ReadonlySet<string | null> {
  return new Set(marks.map(({ task }) => task));
}

/** The part of a run that can fail it. */
export const withoutKnownFailures = memoize((run: RunSummary): RunSummary => {
  const known = markedTasks(run.header);
  if (known.size === 0) return run;
  const episodes = run.episodes.filter(({ digest }) => !known.has(digest.task));
  const planned = run.header.episodes - (run.episodes.length - episodes.length);
  return { ...run, header: { ...run.header, episodes: planned }, episodes };
});

/** Those that can go come first. */
export function showMarks(run: RunSummary): string[] {
  const marks = marksOf(run).sort((a, b) => Number(!a.passes) - Number(!b.passes));
  const more = marks.length - MAX_SHOWN;
  const rest = more > 0 ? [`And ${count(more, 'more marked task')}, which the JSON lists.`] : [];
  return [...marks.slice(0, MAX_SHOWN).map(showMark), ...rest];
}

export function showMark({ task, mark, reason, passes, wasPassing }: MarkedTask): string {
  const why = sentence(excerpt(reason, 300));
  if (passes) return `${task} now passes, so remove its known_failure: ${why}`;
  const what = mark === 'skip' ? 'skipped' : 'a known failure';
  return `${task} ${wasPassing ? 'passed before, and is now' : 'is'} ${what}: ${why}`;
}
