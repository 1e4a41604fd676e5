// How a stored run is told from the others, in the Runs view and wherever one is picked.

import { diffWords } from 'diff';
import { count, excerpt, listOf } from '../../base/text/wording';
import type { RunRow } from '../worker/run-rows';

const TASKS = {
  failed: 'Failed',
  ungraded: 'Ungraded',
  passed: 'Passed',
  unplayed: 'Not finished',
};

function showCounts({ counts, problem }: RunRow): string {
  if (!counts) return problem ? 'Cannot be opened' : 'Reading…';
  const { passed, failed, ungraded, unplayed } = counts;
  const parts = Object.entries({ passed, failed, ungraded, 'not finished': unplayed });
  return parts.flatMap(([word, n]) => (n > 0 ? `${n} ${word}` : [])).join(', ') || 'No episodes';
}

/** "14:32 · 3 passed, 1 failed". A side bar has no room for the seconds. */
export function showTitle(row: RunRow, withSeconds = true): string {
  const { startedAt, kind, isAside, offline } = row;
  // What limits the verdicts' worth comes before them, where a narrow row does not cut it off.
  const limits = [isAside && kind, offline && 'offline'].filter(Boolean).join(', ');
  const time = startedAt ? `${showTime(new Date(startedAt), withSeconds)} · ` : '';
  return `${time}${limits && `${limits}: `}${showCounts(row)}`;
}

/** "qwen3 · Sweep of 12 tasks". */
export function showAbout(row: RunRow): string {
  const { run, model, kind = run, counts, isScored, isAside, isHunt } = row;
  const [first, ...more] = Object.values(counts?.tasks ?? {}).flat();
  const tasks = more.length > 0 ? count(more.length + 1, isHunt ? 'attempt' : 'task') : first;
  const what =
    isScored || !tasks ? kind : kind === 'Run' || isAside ? tasks : `${kind} of ${tasks}`;
  return [model, what, counts?.backend && `${counts.backend} voice`].filter(Boolean).join(' · ');
}

export function showTasks({ counts, problem = '' }: RunRow): string {
  const lists = Object.entries(TASKS).flatMap(([key, word]) => {
    const own = counts?.tasks[key as keyof typeof TASKS];
    return own ? `${word}: ${listOf(own, 'and')}.` : [];
  });
  return lists.join(' ') || problem;
}

/** The words that were put in, and those that were taken out. */
export function showEdit(lines: readonly string[]): string {
  const textOf = (sign: string) =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join(' ');
  const parts = diffWords(textOf('-'), textOf('+'), { maxEditLength: 200 }) ?? [
    { added: true, removed: false, value: textOf('+') },
  ];
  const [added, removed] = (['added', 'removed'] as const).map((how) =>
    excerpt(parts.flatMap((part) => (part[how] ? part.value.trim() : [])).join(' … '), 80),
  );
  return [added && `+ ${added}`, removed && `− ${removed}`].filter(Boolean).join('  ') || 'Spacing';
}

function showTime(time: Date, withSeconds: boolean): string {
  const isToday = time.toDateString() === new Date().toDateString();
  const day = { month: 'short', day: 'numeric' } as const;
  const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return time.toLocaleString(undefined, {
    ...clock,
    ...(withSeconds && { second: '2-digit' }),
    ...(!isToday && day),
  });
}
