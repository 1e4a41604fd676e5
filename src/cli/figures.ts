import { entryOf, showValue } from '../metrics/catalogue';
import { metricsOf } from '../metrics/figures';
import { agreementOf, showAgreement } from '../metrics/opinions';
import { breachesOf, showBreach } from '../metrics/thresholds';
import { addUp, showSpending } from '../metrics/usage';
import type { RunSummary } from '../store/ledger';
import { paint, plain } from './output';

/** The metrics of a run, its spending, and how far its judges agree. */
export function showFigures({ header, episodes }: RunSummary): string[] {
  const digests = episodes.map(({ digest }) => digest);
  const metrics = metricsOf(digests, header.metrics);
  const rows = Object.entries(metrics).map(([key, { value, n, reason, unclear }]) => {
    const about = reason ?? `n = ${n}${unclear ? `, and ${unclear} unclear` : ''}`;
    return `${key.padEnd(8)} ${entryOf(key).name.padEnd(28)} ${showValue(value).padStart(5)}  ${paint('dim', about)}`;
  });
  const spending = Object.entries(addUp(digests.map(({ spending }) => spending)));
  return [
    ...rows,
    '',
    ...breachesOf(metrics, header.metrics).map((breach) => paint('yellow', showBreach(breach))),
    ...agreementOf(digests.flatMap(({ opinions }) => opinions)).map((one) =>
      plain(`${showAgreement(one)}.`),
    ),
    ...spending.map(([role, spent]) => `${role}: ${showSpending(spent)}`),
  ];
}
