// What a user is told before a sweep starts, and while it runs.

import { count, duration, listOf } from '../../base/text/wording';
import { describeAgent } from '../../models/endpoints';
import type { Budget } from '../../models/meter';
import { showCost } from '../../models/prices';
import type { Estimate } from './estimate';
import type { SweepHeader } from './matrix';

export interface SweepProgress {
  /** Of the run's episodes, those of an earlier sitting too. */
  done: number;
  total: number;
  failed: number;
  /** Sent in this sitting, and what they cost. */
  calls: number;
  cost: number | null;
  msLeft?: number;
}

export function showMatrix({ sweep, models }: SweepHeader): string {
  const { tasks, personas, modalities, injections, trials, only } = sweep;
  const crossed = tasks.every((task) => task.personas.length === Object.keys(personas).length);
  const axes = [
    count(tasks.length, 'task'),
    `personas (${crossed ? Object.keys(personas).join(', ') : "each task's own"})`,
    `modalities (${modalities.join(', ')})`,
    `injections (${injections.join(', ')})`,
  ];
  const cells = only ? `${count(only.length, 'condition')} of ${axes[0]}` : axes.join(' × ');
  return `${cells} × ${count(trials, 'trial')}, on ${describeAgent(models)}`;
}

export function showEstimate(estimate: Estimate, unit = 'episode'): string {
  const { episodes, finished, cached, calls, cost, unpriced } = estimate;
  const free = [
    ...(finished > 0 ? [`${finished} finished`] : []),
    ...(cached > 0 ? [`${cached} cached`] : []),
  ];
  const size = count(episodes, unit) + (free.length > 0 ? ` (${free.join(', ')})` : '');
  const work = calls > 0 ? `roughly ${count(calls, 'model call')}` : 'no model calls';
  if (cost === null)
    return `${size}, ${work}. The cost is unknown: there is no price for ${listOf(unpriced, 'or')}.`;
  return `${size}, ${work}${calls > 0 ? `, roughly ${showCost(cost)}` : ''}.`;
}

export function showBudget({ maxCalls, maxCost }: Budget): string {
  const limits = [
    ...(maxCalls === undefined ? [] : [count(maxCalls, 'call')]),
    ...(maxCost === undefined ? [] : [showCost(maxCost)]),
  ];
  return limits.length > 0 ? `It stops at ${listOf(limits, 'or')}.` : '';
}

export function showProgress({ done, total, failed, calls, cost, msLeft }: SweepProgress): string {
  return [
    `${done} of ${total}`,
    failed > 0 && `${failed} failed`,
    calls > 0 && count(calls, 'call'),
    calls > 0 && cost !== null && showCost(cost),
    msLeft !== undefined && done < total && `about ${duration(msLeft)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}
