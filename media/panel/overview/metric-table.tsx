import { useMemo } from 'preact/hooks';
import { entryOf, showInterval, showValue } from '../../../src/metrics/catalogue';
import { metricsWithIntervals } from '../../../src/metrics/intervals';
import { missedThresholds } from '../../../src/metrics/thresholds';
import { taskOf } from '../../../src/metrics/totals';
import { usePage } from '../page';
import { Tags } from '../status';
import { type Figures, focusBehind } from './figures';

const FEW_TASKS = 10;

export function MetricTable({ header, digests, metrics: soFar, open }: Figures) {
  const { live } = usePage().state;
  const metrics = useMemo(
    () => (live ? soFar : metricsWithIntervals(digests, header.metrics, header.seed)),
    [live, soFar, digests, header],
  );
  const missed = missedThresholds(metrics, header.metrics);
  const tasks = new Set(digests.map(taskOf)).size;
  const show = (metric: string) =>
    open(focusBehind(`${entryOf(metric).name}, worst first`, digests, metric));
  return (
    <>
      <table aria-label="Metrics">
        <tbody>
          {Object.entries(metrics).map(([key, { value, n, reason, unclear, interval }]) => {
            const miss = missed.find(({ metric }) => metric === key);
            return (
              <tr key={key}>
                <th scope="row" title={entryOf(key).meaning}>
                  <button type="button" disabled={value === null} onClick={() => show(key)}>
                    {entryOf(key).name}
                  </button>{' '}
                  <Tags of={[miss && `threshold ${miss.threshold}`]} />
                  <small class="quiet">
                    <code>{key}</code> · {reason ?? `n\u00a0=\u00a0${n}`}
                    {unclear && `, ${unclear} unclear`}
                  </small>
                </th>
                <td class="value">
                  <strong class={miss ? 'ungraded' : ''}>{showValue(value)}</strong>
                  <small class="quiet">{showInterval(interval)}</small>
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
    </>
  );
}
