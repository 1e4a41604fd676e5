import type { RunSummary } from '../metrics/ledger';
import { gateOfRun, isGated } from '../metrics/run-gate';
import { tallyOfRun } from '../metrics/run-metrics';
import { EXIT } from './exit-codes';

/** With a gate, that decides in place of single failures. */
export function exitCodeOf(run: RunSummary, badInput: boolean): number {
  const { failed, ungraded } = tallyOfRun(run);
  const checks = gateOfRun(run).map(({ holds }) => holds);
  if (isGated(run) ? checks.includes(false) : failed > 0) return EXIT.failed;
  if (badInput) return EXIT.badInput;
  return ungraded > 0 || checks.includes(null) ? EXIT.ungraded : EXIT.passed;
}
