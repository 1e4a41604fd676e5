import { once } from '../data/once';
import { metricsWithIntervals } from '../metrics/intervals';
import type { RunSummary } from '../store/ledger';

export const metricsOfRun = once(({ header, episodes }: RunSummary) =>
  metricsWithIntervals(
    episodes.map(({ digest }) => digest),
    header.metrics,
    header.seed,
  ),
);
