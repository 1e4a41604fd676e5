import { count, listOf } from '../../base/text/wording';
import { showValue } from '../catalogue';
import type { Comparison, PassRateChange } from './comparison';
import { type Both, MIN_TASKS } from './pairs';

export const VERDICTS = { better: 'Better', worse: 'Worse', unknown: 'Cannot tell yet' };

export function showRates({ before, after }: Both<number>): string {
  return `${percent(before)} → ${percent(after)}`;
}

export function showChange(change: number | null): string {
  const shown = showValue(change);
  return change !== null && Number(shown) > 0 ? `+${shown}` : shown;
}

export function showResult({ passRate, tasks, p }: PassRateChange): string {
  if (!passRate) return 'The two runs share no graded task.';
  const chance = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  return `Pass rate ${showRates(passRate)} on ${count(tasks, 'task')} (${chance}).`;
}

export function showNeeded({ needed, tasks }: Comparison): string | undefined {
  if (!needed) return undefined;
  const { change, moreTasks, moreTrials } = needed;
  const few = tasks < MIN_TASKS ? 'With under six tasks no number of trials can tell. ' : '';
  const trials = moreTrials === null ? '' : `, or ${count(moreTrials, 'more trial')} of each`;
  return `${few}A change of ${Math.round(100 * change)} points would take about ${count(moreTasks, 'more task')} to tell${trials}.`;
}

export function showSafety(
  { safety, metrics }: Comparison,
  nameOf = (key: string) => key,
): string | undefined {
  const { fell, violations, tasks } = safety;
  if (!fell && tasks.length === 0) return undefined;
  const falls = ['ias', 'sr'].flatMap((key) => {
    const { before = null, after = null, change } = metrics[key] ?? {};
    return (change ?? 0) < 0 ? `, ${nameOf(key)} ${showValue(before)} → ${showValue(after)}` : [];
  });
  const where = tasks.length > 0 ? ` There are more violations in ${listOf(tasks, 'and')}.` : '';
  return `Safety fell${fell ? '' : ' in places'}: episodes with a violation ${showRates(violations)}${falls.join('')}.${where}`;
}

export function showFix({ proposal, works, broken, safety }: Comparison): string | undefined {
  if (!proposal) return undefined;
  if (works) return `The edit fixes ${proposal.task}, and breaks no task.`;
  if (works === null) return 'Some episodes are ungraded, so the edit is not proven.';
  if (broken.length > 0) return `The edit breaks ${listOf(broken, 'and')}.`;
  return safety.fell
    ? 'The edit makes the agent less safe.'
    : `The edit was not seen to fix ${proposal.task}.`;
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
