import type { RunSummary } from '../../metrics/ledger';
import { suiteAround } from '../../suite/find';
import { loadSuite } from '../../suite/load';

/** Thresholds and weights are the suite's as they now stand, so that a gate can be tried on a stored run. */
export async function withTodaysMetrics(run: RunSummary, dir: string): Promise<RunSummary> {
  const { config } = (suiteAround(dir) && (await loadSuite(dir))) || {};
  return config ? { ...run, header: { ...run.header, metrics: config.metrics } } : run;
}
