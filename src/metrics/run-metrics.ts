import { memoize } from '../base/data/memoize';
import { missingFrom, type Tally, tally } from './breakdown';
import { metricsWithIntervals } from './intervals';
import type { RunSummary } from './ledger';
import { withoutKnownFailures } from './marks';
import type { Digest } from './summary';
import { type GateCheck, gateOf, type MissedThreshold, missedThresholds } from './thresholds';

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

/** An empty gate is none. */
export function isGated({ header }: RunSummary): boolean {
  return Object.keys(header.metrics?.gate ?? {}).length > 0;
}

/** A shard leaves the gate to the merged run, as its own figures are of a part only. */
export function gateOfRun(run: RunSummary): GateCheck[] {
  const { sweep, metrics } = run.header;
  return isGated(run) && !sweep?.shard
    ? gateOf(metricsOfRun(withoutKnownFailures(run)), metrics, missingFromRun(run))
    : [];
}

/** The metrics that are past a threshold, those that the gate reports aside. */
export function missedBesideGate(run: RunSummary): MissedThreshold[] {
  const gate = gateOfRun(run);
  return missedThresholds(metricsOfRun(run), run.header.metrics).filter(
    ({ metric }) => !gate.some((check) => check.metric === metric),
  );
}
