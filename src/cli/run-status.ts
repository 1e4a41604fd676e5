import { tally } from '../metrics/tally';
import { gateOfRun, isGated } from '../report/run-gate';
import type { RunSummary } from '../store/ledger';
import { EXIT } from './exit-codes';

/** With a gate, that decides in place of single failures. */
export function exitCodeOf(run: RunSummary, badInput: boolean): number {
  const { failed, ungraded } = tally(run.episodes.map(({ outcome }) => outcome));
  const checks = gateOfRun(run).map(({ holds }) => holds);
  if (isGated(run) ? checks.includes(false) : failed > 0) return EXIT.failed;
  if (badInput) return EXIT.badInput;
  return ungraded > 0 || checks.includes(null) ? EXIT.ungraded : EXIT.passed;
}
