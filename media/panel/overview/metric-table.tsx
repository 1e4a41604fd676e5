import { entryOf, showInterval, showValue } from '../../../src/metrics/catalogue';
import { missedThresholds } from '../../../src/metrics/thresholds';
import { episodesBehind, taskOf } from '../../../src/metrics/totals';
import type { Figures } from './figures';

const FEW_TASKS = 10;

export function MetricTable({ header, digests, metrics, open }: Figures) {
  const missed = missedThresholds(metrics, header.metrics);
  const tasks = new Set(digests.map(taskOf)).size;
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
          {Object.entries(metrics).map(([key, { value, n, reason, unclear, interval }]) => {
            const miss = missed.find(({ metric }) => metric === key);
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
                <td class={`value ${miss ? 'ungraded' : ''}`}>{showValue(value)}</td>
                <td class="quiet">
                  {interval && <span class="interval">{showInterval(interval)}</span>}
                  {reason ?? `n\u00a0=\u00a0${n}`}
                  {unclear && `, ${unclear} unclear`}
                  {miss && <span class="tag ungraded">threshold {miss.threshold}</span>}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {metrics.success.interval && (
        <p class="quiet">
          The ranges are 95% intervals, from resampling the tasks.
          {tasks < FEW_TASKS && ` With only ${tasks} tasks they are too narrow.`}
        </p>
      )}
    </section>
  );
}
