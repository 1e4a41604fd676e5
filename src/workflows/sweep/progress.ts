import { count, duration } from '../../base/text/wording';
import { showCost } from '../../models/prices';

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
