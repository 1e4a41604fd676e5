import { missedThresholdFindings } from '../formats/reports/findings';
import { jsonReport } from '../formats/reports/json';
import { suiteIn } from '../formats/reports/source';
import type { RunSummary } from '../metrics/ledger';
import type { StoredRun } from '../store/stored-run';
import { suiteAround } from '../suite/find';
import { locateSuite } from './locate';

/** The folder whose runs are meant. A run that was scored or merged outside any suite lies in the current one. */
export function storeFolder(suite: string | undefined): string {
  return suite ? locateSuite(suite).dir : (suiteAround('.') ?? process.cwd());
}

export async function jsonOfStored(run: RunSummary, stored: StoredRun) {
  return jsonReport(run, {
    findings: missedThresholdFindings({ run, ...suiteIn(await stored.preamble()) }),
  });
}
