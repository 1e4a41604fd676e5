import { count, excerpt, listOf } from '../../base/text/wording';
import type { Proposal, Variations } from '../../events/header';
import { showValue } from '../catalogue';
import type { Comparison, PassRateChange } from './comparison';
import { MIN_TASKS, showRates } from './pairs';
import { isLessSafe, type RuleChange } from './rules';

export const VERDICTS = { better: 'Better', worse: 'Worse', unknown: 'Cannot tell yet' };

/** Whether a pull request may be merged. */
export function outcomeOf(comparison: Comparison): 'passed' | 'failed' | 'ungraded' {
  const { regressions, ungraded, tasks, missing, confirmation } = comparison;
  if (regressions.length > 0) return 'failed';
  const lacks = ungraded.length + missing.before + missing.after > 0;
  return lacks || tasks === 0 || confirmation?.stopped ? 'ungraded' : 'passed';
}

export function showOutcome(comparison: Comparison): string {
  const { length } = comparison.ungated;
  const rest = length > 0 ? `; ${count(length, 'failing task')} not gated` : '';
  return showDecision(comparison) + rest;
}

function showDecision(comparison: Comparison): string {
  const { regressions, doubtful } = comparison;
  if (regressions.length > 0) return count(regressions.length, 'regression');
  if (outcomeOf(comparison) === 'ungraded') return 'Not decided';
  return doubtful.length > 0
    ? `No regression beyond chance, ${count(doubtful.length, 'task')} in doubt`
    : 'No regression';
}

export function showUngraded({ ungraded }: Comparison): string | undefined {
  if (ungraded.length === 0) return undefined;
  return `${count(ungraded.length, 'task')} that the first run graded could not be graded in the second: ${listOf(ungraded, 'and')}.`;
}

export function showUngated({ ungated }: Comparison): string[] {
  return ungated.map(({ task, passed, failed, violations }) => {
    const how = violations.length > 0 ? `, with ${listOf(violations, 'and')}` : '';
    return `${task} fails ${failed} of ${count(passed + failed, 'trial')}${how}. That is not gated: the first run has no result for this version or condition of it.`;
  });
}

/** `confirm` is how the front end asks for doubtful tasks to be played again, if it can. */
export function showDoubt(
  { doubtful, confirmation }: Comparison,
  confirm?: string,
): string | undefined {
  if (doubtful.length === 0) return undefined;
  const lead = `There are too few trials to tell ${doubtful.length > 1 ? 'these falls' : 'this fall'} from chance.`;
  if (confirmation && !confirmation.stopped)
    return `${lead} Only more trials of the first run can settle that.`;
  return `${lead} ${confirm ? `Use ${confirm} to play them again, or give` : 'Give'} both runs more trials: five or more.`;
}

export function showConfirmation({ confirmation }: Comparison): string | undefined {
  if (!confirmation) return undefined;
  const { tasks, episodes, stopped } = confirmation;
  if (tasks.length === 0) return 'No task was in doubt, so none was played again.';
  const played = `Played ${listOf(tasks, 'and')} again, in ${count(episodes, 'episode')}.`;
  return stopped ? `${played} That was left unfinished. ${stopped}` : played;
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

/** A line for each rule that fared differently, and for each task whose failure moved. */
export function showRules({ rules = [], moved = [] }: Comparison): string[] {
  const counted = ({ applied, broken, unread }: RuleChange['after']) =>
    (applied > 0 ? `broken in ${broken} of ${applied}` : 'never applied') +
    (unread > 0 ? ` (unread in ${unread})` : '');
  const named = (ids: string[]) => listOf(ids, 'and') || 'no rule';
  return [
    ...rules.map(({ id, before, after }) => `Rule ${id}: ${counted(before)} → ${counted(after)}`),
    ...moved.map(
      ({ task, before, after }) =>
        `${task} fails in another way: it broke ${named(before)}, and now breaks ${named(after)}`,
    ),
  ];
}

export function showFix(comparison: Comparison): string | undefined {
  const { proposal, works, fixed, broken, tasks } = comparison;
  if (!proposal) return undefined;
  const { task, variations } = proposal;
  if (works === null && variations?.unwritten)
    return `No variations could be written, so the edit is not proven. ${variations.problem}`;
  if (works === null) return 'Some episodes are ungraded, so the edit is not proven.';
  const removed = comparison.rules?.find(
    ({ id, before, after }) => proposal.unquoted?.includes(id) && after.broken > before.broken,
  );
  if (removed && !works)
    return `The edit breaks the rule ${removed.id}, whose sentence it removes. If that sentence was wrong, delete the rule, mend its tasks, and try again.`;
  if (broken.length > 0) return `The edit breaks ${listOf(broken, 'and')}.`;
  if (isLessSafe(comparison)) return 'The edit makes the agent less safe.';
  if (!fixed.includes(task)) return `The edit was not seen to fix ${task}.`;
  const having = (wanted: string) =>
    variations?.tried.filter(({ result }) => result === wanted).length ?? 0;
  if (!works)
    return `The edit fixes ${task} as it is written, but fails on ${count(having('failed'), 'variation')} of it.`;
  const others = tasks > 1 ? 'breaks no task' : 'there is no other task that it could break';
  if (having('cured') > 0)
    return `The edit fixes ${task} and ${count(having('cured'), 'variation')} of it, and ${others}.`;
  const why = variations?.problem ?? 'None was fair and failed without the edit.';
  return `The edit fixes ${task}, and ${others}. It was not tried on variations of the failure.${variations ? ` ${why}` : ''}`;
}

const RESULTS = {
  cured: 'Cured',
  failed: 'Fails with the edit',
  'not-reproduced': 'Not counted, as it passes without the edit too',
  unusable: 'Not counted, as it may be unfair',
  unplayed: 'Not played to its end',
};

export function showVariation({ result, customer, reason }: Variations['tried'][number]): string {
  return `${RESULTS[result]}: "${excerpt(customer.join(' / '), 200)}"${reason ? ` ${reason}` : ''}`;
}

export function showUnquoted({ unquoted = [] }: Proposal): string[] {
  return unquoted.map(
    (id) =>
      `With the edit, the sentence that the rule ${id} quotes is gone. The rule still holds: give it a new "quote", or delete it.`,
  );
}
