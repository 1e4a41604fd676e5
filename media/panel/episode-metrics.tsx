import type { RunHeader } from '../../src/events/events';
import { entryOf, showValue } from '../../src/metrics/catalogue';
import { metricsOf } from '../../src/metrics/figures';
import type { Mark as Counted } from '../../src/metrics/measures/measure';
import type { Measures } from '../../src/metrics/measures/measures';
import type { Digest } from '../../src/metrics/summary';
import { missedThresholds } from '../../src/metrics/thresholds';
import { measureBehind } from '../../src/metrics/totals';
import { goToEvent } from './anchors';
import { Mark } from './badge';
import { SpendingList } from './spending';

interface Props {
  digest: Digest;
  measures: Measures;
  header: RunHeader;
  /** The metric that the user came here for. */
  focus: string | undefined;
}

/** The episode's own metrics, each with the turns that it counted. */
export function EpisodeMetrics({ digest, measures, header, focus }: Props) {
  const metrics = metricsOf([digest], header.metrics);
  const missed = missedThresholds(metrics, header.metrics);
  return (
    <details class="metrics" open={focus !== undefined}>
      <summary>
        Metrics
        {missed.map(({ metric, value }) => (
          <span key={metric} class="tag ungraded" title={entryOf(metric).name}>
            {metric} {showValue(value)}
          </span>
        ))}
      </summary>
      {Object.entries(metrics).map(([key, { value, n, reason }]) => (
        <details key={key} class="metric" open={key === focus}>
          <summary>
            <span class={value === null ? 'quiet' : ''}>
              {entryOf(key).name} <code class="quiet">{key}</code>
            </span>
            <strong class={missed.some(({ metric }) => metric === key) ? 'ungraded' : ''}>
              {showValue(value)}
            </strong>
            <span class="quiet">{reason ?? `n = ${n}`}</span>
          </summary>
          <p class="quiet">{entryOf(key).meaning}.</p>
          <Turns marks={measures[measureBehind(key)].marks} />
        </details>
      ))}
      <SpendingList spending={digest.spending} />
    </details>
  );
}

function Turns({ marks }: { marks: readonly Counted[] }) {
  return (
    <ul>
      {marks.map(({ event, good, note }) => (
        <li key={`${event} ${note}`}>
          {good !== undefined && <Mark status={good ? 'passed' : 'failed'} />}
          <button
            type="button"
            class="link turn"
            title="Show the turn"
            onClick={() => goToEvent(event)}
          >
            {note}
          </button>
        </li>
      ))}
    </ul>
  );
}
