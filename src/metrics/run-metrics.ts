import { memoize } from '../base/data/memoize';
import { metricsWithIntervals } from './intervals';
import type { RunSummary } from './ledger';
import type { Digest } from './summary';
import { missingFrom, type Tally, tally } from './tally';

export function tallyOfRun(run: RunSummary): Tally {
  return tally(digestsOf(run), run.header.episodes);
}

export function missingFromRun(run: RunSummary): number {
  return missingFrom(digestsOf(run), run.header.episodes);
}

export const metricsOfRun = memoize((run: RunSummary) =>
  metricsWithIntervals(digestsOf(run), run.header.metrics, run.header.seed),
);

export function digestsOf({ episodes }: RunSummary): Digest[] {
  return episodes.map(({ digest }) => digest);
}
