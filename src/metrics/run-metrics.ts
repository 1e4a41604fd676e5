import { memoize } from '../base/data/memoize';
import type { RunHeader } from '../events/header';
import { missingFrom, type Tally, tally } from './breakdown';
import { metricsOf } from './figures';
import { metricsWithIntervals } from './intervals';
import type { RunSummary } from './ledger';
import { markedTasks } from './marks';
import type { Digest } from './summary';
import { checkGate, type GateCheck, type MissedThreshold, missedThresholds } from './thresholds';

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
export function isGated({ header }: Pick<RunSummary, 'header'>): boolean {
  return Object.keys(header.metrics?.gate ?? {}).length > 0;
}

/** A shard leaves the gate to the merged run, as its own figures are of a part only. */
export function gateOn(header: RunHeader, digests: readonly Digest[]): GateCheck[] {
  const { sweep, metrics, episodes } = header;
  if (!isGated({ header }) || sweep?.shard) return [];
  const known = markedTasks(header);
  const counted = digests.filter(({ task }) => !known.has(task));
  return checkGate(metricsOf(counted, metrics), metrics, missingFrom(digests, episodes));
}

export const gateOfRun = memoize((run: RunSummary) => gateOn(run.header, digestsOf(run)));

/** The metrics that are past a threshold, those that the gate reports aside. */
export function missedBesideGate(run: RunSummary): MissedThreshold[] {
  const gate = gateOfRun(run);
  return missedThresholds(metricsOfRun(run), run.header.metrics).filter(
    ({ metric }) => !gate.some((check) => check.metric === metric),
  );
}
