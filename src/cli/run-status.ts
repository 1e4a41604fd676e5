import { gateOf } from '../metrics/gate';
import { tally } from '../metrics/tally';
import { metricsOfRun } from '../report/run-metrics';
import type { RunSummary } from '../store/ledger';
import { EXIT } from './exit-codes';

/** With a gate, that decides in place of single failures. A shard leaves it to the merged run. */
export function exitCodeOf(run: RunSummary, badInput: boolean): number {
  const { metrics, sweep } = run.header;
  const { failed, ungraded } = tally(run.episodes.map(({ outcome }) => outcome));
  const gated = Object.keys(metrics?.gate ?? {}).length > 0;
  const checks =
    gated && !sweep?.shard ? gateOf(metricsOfRun(run), metrics).map(({ holds }) => holds) : [];
  if (gated ? checks.includes(false) : failed > 0) return EXIT.failed;
  if (badInput) return EXIT.badInput;
  return ungraded > 0 || checks.includes(null) ? EXIT.ungraded : EXIT.passed;
}
