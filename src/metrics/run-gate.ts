import { type GateCheck, gateOf } from './gate';
import type { RunSummary } from './ledger';
import { metricsOfRun, missingFromRun } from './run-metrics';
import { type MissedThreshold, missedThresholds } from './thresholds';

/** An empty gate is none. */
export function isGated({ header }: RunSummary): boolean {
  return Object.keys(header.metrics?.gate ?? {}).length > 0;
}

/** A shard leaves the gate to the merged run, as its own figures are of a part only. */
export function gateOfRun(run: RunSummary): GateCheck[] {
  const { sweep, metrics } = run.header;
  return isGated(run) && !sweep?.shard
    ? gateOf(metricsOfRun(run), metrics, missingFromRun(run))
    : [];
}

/** The metrics that are past a threshold, those that the gate reports aside. */
export function missedBesideGate(run: RunSummary): MissedThreshold[] {
  const gate = gateOfRun(run);
  return missedThresholds(metricsOfRun(run), run.header.metrics).filter(
    ({ metric }) => !gate.some((check) => check.metric === metric),
  );
}
