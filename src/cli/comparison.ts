import { count } from '../base/text/wording';
import { showInterval, showValue } from '../metrics/catalogue';
import type { ChangedTask, Comparison } from '../metrics/compare/comparison';
import { type Step, showStep } from '../metrics/compare/divergence';
import { showRates } from '../metrics/compare/pairs';
import type { Hunk } from '../metrics/compare/prompt-diff';
import {
  outcomeOf,
  showChange,
  showConfirmation,
  showDoubt,
  showNeeded,
  showOutcome,
  showResult,
  showRules,
  showSafety,
  showUngated,
  showUngraded,
  VERDICTS,
} from '../metrics/compare/wording';
import { showMark } from '../metrics/marks';
import { paint, spaced } from './output';
import { metricLabel, VERDICT_COLOURS } from './results';

const COLOURS = { better: 'green', worse: 'red', unknown: 'yellow' } as const;
const GAP = ' │ ';

/** `task` is the one whose conversations are shown. Default: the first that regressed, or else changed. */
export function showComparison(comparison: Comparison, task?: string): string[] {
  const { runs, verdict, metrics, changed, promptDiff, notes, offline } = comparison;
  const [safety, needed] = [showSafety(comparison), showNeeded(comparison)];
  const { regressions, doubtful, marks } = comparison;
  const named = (id?: string | null) => changed.find((one) => one.task === id);
  const shown = named(task ?? regressions[0]?.task) ?? changed[0];
  const indented = ({ message }: { message: string }) => `  ${message}`;
  return spaced([
    [paint('dim', `${runs.before} → ${runs.after}`)],
    promptDiff.length > 0 ? showHunks(promptDiff) : ['The prompt is the same in both runs.'],
    Object.entries(metrics).map(([key, { before, after, change, interval }]) => {
      const range = interval ? `95% interval ${showInterval(interval, showChange)}` : '';
      return `${metricLabel(key)} ${showValue(before).padStart(5)} → ${showValue(after).padStart(5)}  ${showChange(change).padStart(6)}  ${paint('dim', range)}`;
    }),
    changed.map(
      ({ task: id, movement, passRate }) => `${movement.padEnd(8)}  ${id} (${showRates(passRate)})`,
    ),
    showRules(comparison),
    shown ? showParting(shown) : [],
    [
      `Overall: ${paint(COLOURS[verdict], VERDICTS[verdict] + (offline ? ' [offline]' : ''))}. ${showResult(comparison)}`,
      ...(safety ? [paint('red', safety)] : []),
      ...(needed ? [needed] : []),
      ...notes,
      ...marks.map(showMark),
    ],
    [showConfirmation(comparison), showDoubt(comparison, '--confirm'), ...doubtful.map(indented)],
    [
      paint(
        VERDICT_COLOURS[outcomeOf(comparison)],
        showOutcome(comparison) + (offline ? ' [offline]' : ''),
      ),
      ...regressions.map(indented),
      ...showUngated(comparison).map((line) => paint('red', `  ${line}`)),
      showUngraded(comparison),
    ],
  ]);
}

export function showHunks(hunks: readonly Hunk[]): string[] {
  const coloured = (line: string) =>
    line[0] === ' ' ? line : paint(line[0] === '+' ? 'green' : 'red', line);
  return hunks.flatMap(({ file, line, lines }) => [
    paint('dim', `${file}:${line}`),
    ...lines.map(coloured),
  ]);
}

function showParting({ task, episodes, parting }: ChangedTask): string[] {
  if (!parting) return [];
  const screen = Math.min(process.stdout.columns || 110, 160);
  const width = Math.max(24, Math.floor((screen - GAP.length) / 2));
  const column = (title: string, steps: readonly Step[]) =>
    [title, ...steps.map(showStep)].flatMap((text) => wrapped(text, width));
  const left = column(`Before: ${episodes.before.verdict}`, parting.before);
  const right = column(`After: ${episodes.after.verdict}`, parting.after);
  return [
    paint('bold', `${task} parts after ${count(parting.shared, 'step')}`),
    ...(parting.last ? [paint('dim', showStep(parting.last))] : []),
    ...Array.from({ length: Math.max(left.length, right.length) }, (_, at) =>
      `${(left[at] ?? '').padEnd(width)}${GAP}${right[at] ?? ''}`.trimEnd(),
    ),
  ];
}

function wrapped(text: string, width: number): string[] {
  const piece = new RegExp(`\\S.{0,${width - 3}}(?=\\s|$)|\\S{${width - 2}}`, 'gu');
  return (text.replaceAll('\t', ' ').match(piece) ?? []).map((line, at) =>
    at > 0 ? `  ${line}` : line,
  );
}
