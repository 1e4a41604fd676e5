import { once } from '../data/once';
import { metricsWithIntervals } from '../metrics/intervals';
import { missingFrom, type Tally, tally } from '../metrics/tally';
import type { RunSummary } from '../store/ledger';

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

export const metricsOfRun = once(({ header, episodes }: RunSummary) =>
  metricsWithIntervals(
    episodes.map(({ digest }) => digest),
    header.metrics,
    header.seed,
  ),
);
