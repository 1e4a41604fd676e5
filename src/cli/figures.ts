import { entryOf, showInterval, showValue } from '../metrics/catalogue';
import { gateOf } from '../metrics/gate';
import { agreementOf, showAgreement } from '../metrics/opinions';
import { breachesOf, showBreach } from '../metrics/thresholds';
import { addUp, showSpending } from '../metrics/usage';
import { metricsOfRun } from '../report/run-metrics';
import type { RunSummary } from '../store/ledger';
import { paint, plain } from './output';

/** The metrics of a run, its spending, and how far its judges agree. */
export function showFigures(run: RunSummary): string[] {
  const { header, episodes } = run;
  const digests = episodes.map(({ digest }) => digest);
  const metrics = metricsOfRun(run);
  const rows = Object.entries(metrics).map(([key, { value, n, reason, unclear, interval }]) => {
    const about =
      reason ??
      [
        `n = ${n}`,
        unclear && `${unclear} unclear`,
        interval && `95% interval ${showInterval(interval)}`,
      ]
        .filter(Boolean)
        .join(', ');
    return `${key.padEnd(8)} ${entryOf(key).name.padEnd(28)} ${showValue(value).padStart(5)}  ${paint('dim', about)}`;
  });
  const gate = header.sweep?.shard ? [] : gateOf(metrics, header.metrics);
  const spending = Object.entries(addUp(digests.map(({ spending }) => spending)));
  return [
    ...rows,
    '',
    ...breachesOf(metrics, header.metrics)
      .filter(({ metric }) => !gate.some((check) => check.metric === metric))
      .map((breach) => paint('yellow', showBreach(breach))),
    ...gate.map(({ holds, message }) => paint(holds ? 'green' : 'red', `Gate: ${message}`)),
    ...agreementOf(digests.flatMap(({ opinions }) => opinions)).map((one) =>
      plain(`${showAgreement(one)}.`),
    ),
    ...spending.map(([role, spent]) => `${role}: ${showSpending(spent)}`),
  ];
}
