import { count, listOf } from '../../base/text/wording';
import type { Rate } from '../../metrics/significance';
import type { Price } from '../../models/prices';
import { showPrice } from '../blame/wording';
import { type Coverage, type CoveredSentence, STATUSES } from './cover';

/** What leaving sentences out will take at most. */
export interface MutationEstimate extends Price {
  sentences: number;
  /** The other sentences, whose stored results stand. */
  settled: number;
  tasks: number;
  /** So many are played if no task ever fails. */
  episodes: number;
  offline: boolean;
  warnings: string[];
}

export interface Mutated extends Coverage {
  /** How many sentences were found neither guarded nor unguarded. */
  unsettled: number;
  /** Why it ended early. */
  stopped?: string;
  /** The tasks that mostly fail with the whole prompt. */
  failing: ({ task: string } & Rate)[];
  /** While a task gives no verdict, no sentence can be called unguarded. */
  ungraded: { task: string; reason: string }[];
  /** The tasks that an error keeps from running. */
  skipped: string[];
  episodes: number;
  calls: number;
  cost: number | null;
  model: string;
}

export const OFFLINE_COVERAGE =
  'Offline: what is marked so rests on the stand-in, which says nothing of how a model treats the prompt.';

export function showEstimate(estimate: MutationEstimate): string[] {
  const { sentences, settled, tasks, episodes, offline, maxCalls, warnings } = estimate;
  const rest = settled > 0 ? ` The stored results of ${settled} more stand.` : '';
  return [
    `This plays ${count(tasks, 'task')} with some of ${count(sentences, 'sentence')} left out: about ${episodes} episodes, and 15 to 80 more for each sentence that is guarded.${rest}`,
    ...warnings,
    showPrice({ ...estimate, offline: offline && maxCalls === 0 }),
  ];
}

export function showCounts({ sentences, counts }: Coverage): string {
  const parts = STATUSES.flatMap((one) => (counts[one] > 0 ? `${counts[one]} ${one}` : []));
  if (parts.length === 0) return 'The prompt has no sentence that instructs.';
  return `${count(sentences.length, 'sentence')}: ${parts.join(', ')}.`;
}

/** Why a sentence has its status. */
export function showReason({ status, rules, tasks, guard }: CoveredSentence): string {
  const named = (noun: string, ids: readonly string[]) =>
    ids.length > 0 ? `the ${noun}${ids.length > 1 ? 's' : ''} ${listOf(ids, 'and')}` : [];
  const links = [named('rule', rules), named('task', tasks)].flat().join(', and ');
  if (guard) {
    const twins = guard.twins.map(({ file, line }) => `${file}:${line}`);
    const also = twins.length > 0 ? ` and the one at ${listOf(twins, 'and')}` : '';
    return `The task ${guard.task} failed ${guard.without.failures} of ${guard.without.trials} times without this sentence${also}, and ${guard.with.failures} of ${guard.with.trials} with it.`;
  }
  if (status === 'unguarded')
    return `No task fails beyond chance without it${links && `, although it has ${links}`}.`;
  if (status === 'exercised') return `It has ${links}.`;
  return links
    ? `It has ${links}, but no stored run has put it to the test.`
    : 'No rule or task is linked to it.';
}

/** What kept a mutation from telling more. */
export function showCaveats({ failing, ungraded, skipped, stopped, unsettled }: Mutated): string[] {
  const left = `${count(unsettled, 'sentence')} could not be called guarded or unguarded.`;
  return [
    ...failing.map(
      ({ task, failures, trials }) =>
        `The task ${task} failed ${failures} of ${trials} times with the whole prompt, so it can guard little or nothing.`,
    ),
    ...skipped.map((task) => `The task ${task} has an error, and was not played.`),
    ...ungraded.map(({ task, reason }) => `The task ${task} gives no verdict. ${reason}`),
    ...(unsettled > 0 ? [stopped ? `The search stopped. ${stopped} ${left}` : left] : []),
  ];
}
