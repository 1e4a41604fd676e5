import { memoize } from '../base/data/memoize';
import { metricsWithIntervals } from './intervals';
import type { RunSummary } from './ledger';
import { missingFrom, type Tally, tally } from './tally';

export function tallyOfRun({ header, episodes }: RunSummary): Tally {
  return tally(
    episodes.map(({ digest }) => digest),
    header.episodes,
  );
}

export function missingFromRun({ header, episodes }: RunSummary): number {
  return missingFrom(
    episodes.map(({ digest }) => digest),
    header.episodes,
  );
}

export const metricsOfRun = memoize(({ header, episodes }: RunSummary) =>
  metricsWithIntervals(
    episodes.map(({ digest }) => digest),
    header.metrics,
    header.seed,
  ),
);
