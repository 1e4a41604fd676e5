import { groupBy } from '../base/data/group';
import { entryOf, showInterval, showValue } from '../metrics/catalogue';
import type { RunSummary } from '../metrics/ledger';
import { agreementOf, showAgreement } from '../metrics/opinions';
import { missedBesideGate } from '../metrics/run-gate';
import { metricsOfRun } from '../metrics/run-metrics';
import { showMissedThreshold } from '../metrics/thresholds';
import { addUp, showSpending } from '../metrics/usage';
import { paint } from './output';

/** The metrics of a run, its spending, and how far its judges agree. */
export function showFigures(run: RunSummary): string[] {
  const digests = run.episodes.map(({ digest }) => digest);
  const spending = Object.entries(addUp(digests.map(({ spending }) => spending)));
  return [
    ...showMetrics(metricsOfRun(run)),
    ...agreementOf(digests.flatMap(({ opinions }) => opinions)).map(
      (one) => `${showAgreement(one)}.`,
    ),
    ...spending.map(([role, spent]) => `${role}: ${showSpending(spent)}`),
  ];
}

export function showMissedThresholds(run: RunSummary): string[] {
  return missedBesideGate(run).map((miss) => paint('yellow', showMissedThreshold(miss)));
}

/** A small run leaves most metrics without a value, so those share one line. */
function showMetrics(metrics: ReturnType<typeof metricsOfRun>): string[] {
  const entries = Object.entries(metrics);
  const rows = entries
    .filter(([, { value }]) => value !== null)
    .map(([key, { value, n, unclear, interval }]) => {
      const about = [
        `n = ${n}`,
        unclear && `${unclear} unclear`,
        interval && `95% interval ${showInterval(interval)}`,
      ];
      return `${metricLabel(key)} ${showValue(value).padStart(5)}  ${paint('dim', about.filter(Boolean).join(', '))}`;
    });
  const empty = entries.filter(([, { value }]) => value === null);
  const reasons = [...groupBy(empty, ([, { reason = '' }]) => reason)].map(
    ([reason, group]) =>
      `${group.map(([key]) => key).join(', ')} (${reason.replace(/^./, (letter) => letter.toLowerCase())})`,
  );
  return empty.length > 0 ? [...rows, paint('dim', `No value: ${reasons.join('; ')}`)] : rows;
}

/** A metric's key and name, as two columns. */
export function metricLabel(key: string): string {
  return `${key.padEnd(8)} ${entryOf(key).name.padEnd(28)}`;
}
