import { entryOf, showValue } from '../../../src/metrics/catalogue';
import { metricsOf } from '../../../src/metrics/figures';
import { breachesOf } from '../../../src/metrics/thresholds';
import { episodesBehind } from '../../../src/metrics/totals';
import type { Figures } from './figures';

export function MetricTable({ header, digests, open }: Figures) {
  const metrics = metricsOf(digests, header.metrics);
  const breaches = breachesOf(metrics, header.metrics);
  const show = (metric: string) =>
    open({
      metric,
      title: `${entryOf(metric).name}, worst first`,
      episodes: episodesBehind(digests, metric).map(({ id }) => id),
    });
  return (
    <section>
      <h3>Metrics</h3>
      <table class="plain figures" aria-label="Metrics">
        <tbody>
          {Object.entries(metrics).map(([key, { value, n, reason, unclear }]) => {
            const breach = breaches.find(({ metric }) => metric === key);
            return (
              <tr key={key}>
                <th scope="row" title={entryOf(key).meaning}>
                  <button
                    type="button"
                    class="link turn"
                    disabled={value === null}
                    onClick={() => show(key)}
                  >
                    {entryOf(key).name}
                  </button>{' '}
                  <code class="quiet">{key}</code>
                </th>
                <td class={`value ${breach ? 'ungraded' : ''}`}>{showValue(value)}</td>
                <td class="quiet">
                  {reason ?? `n = ${n}`}
                  {unclear && `, ${unclear} unclear`}
                  {breach && <span class="tag ungraded">threshold {breach.threshold}</span>}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
