import { breachFindings } from '../report/findings';
import { jsonReport } from '../report/json';
import { suiteIn } from '../report/source';
import type { RunSummary } from '../store/ledger';
import type { StoredRun } from '../store/stored-run';
import { suiteAround } from '../suite/find';
import { loadSuite } from '../suite/load';
import { locateSuite } from './locate';

/** The folder whose runs are meant. A run that was scored or merged outside any suite lies in the current one. */
export function storeFolder(suite: string | undefined): string {
  return suite ? locateSuite(suite).dir : (suiteAround('.') ?? process.cwd());
}

/** Thresholds and weights are the suite's as they now stand, so that a gate can be tried on a stored run. */
export async function withTodaysMetrics(run: RunSummary, dir: string): Promise<RunSummary> {
  const { config } = (suiteAround(dir) && (await loadSuite(dir))) || {};
  return config ? { ...run, header: { ...run.header, metrics: config.metrics } } : run;
}

export async function jsonOfStored(run: RunSummary, stored: StoredRun) {
  return jsonReport(run, {
    findings: breachFindings({ run, ...suiteIn(await stored.preamble()) }),
  });
}
