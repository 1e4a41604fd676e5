import type { RunHeader } from '../../../src/events/events';
import type { Episode } from '../../../src/events/run';
import { entryOf, showValue } from '../../../src/metrics/catalogue';
import { type Metrics, metricsOf } from '../../../src/metrics/figures';
import { measuresOf } from '../../../src/metrics/measures/measures';
import type { Digest } from '../../../src/metrics/summary';
import { type MissedThreshold, missedThresholds } from '../../../src/metrics/thresholds';
import { measureBehind } from '../../../src/metrics/totals';
import type { Outcome } from '../../../src/metrics/verdict';
import { Fold, type Section, TurnLink } from '../controls';
import { SpendingList } from '../spending';
import { Mark, Tags } from '../status';

export function metricsSection(
  episode: Episode,
  outcome: Outcome,
  digest: Digest,
  header: RunHeader,
): Section {
  const metrics = metricsOf([digest], header.metrics);
  const missed = missedThresholds(metrics, header.metrics);
  return {
    name: 'Metrics',
    hint: missed.length > 0 && `${missed.length} off target`,
    content: (
      <>
        <MetricList episode={episode} outcome={outcome} metrics={metrics} missed={missed} />
        <SpendingList spending={digest.spending} />
      </>
    ),
  };
}

interface Props {
  episode: Episode;
  outcome: Outcome;
  metrics: Metrics;
  missed: readonly MissedThreshold[];
}

/** Each metric opens on the turns that it counted. */
function MetricList({ episode, outcome, metrics, missed }: Props) {
  const measures = measuresOf(episode, outcome);
  const all = Object.entries(metrics);
  const empty = all.filter(([, { value }]) => value === null);
  return (
    <>
      {all.map(([key, { value, n }]) => {
        if (value === null) return null;
        const { name, meaning } = entryOf(key);
        const miss = missed.find(({ metric }) => metric === key);
        const summary = (
          <>
            <span>
              {name} <Tags of={[miss && `threshold ${miss.threshold}`]} />
            </span>{' '}
            <strong class={miss ? 'ungraded' : ''}>{showValue(value)}</strong>
          </>
        );
        return (
          <Fold key={key} name={`metric ${key}`} class="metric" summary={summary}>
            <p class="quiet">
              {meaning} (<code>{key}</code>). n = {n}.
            </p>
            <ul class="marked">
              {measures[measureBehind(key)].marks.map(({ event, good, note }) => (
                <li key={`${event} ${note}`}>
                  {good !== undefined && <Mark status={good ? 'passed' : 'failed'} />}
                  <TurnLink event={event}>{note}</TurnLink>
                </li>
              ))}
            </ul>
          </Fold>
        );
      })}
      {empty.length > 0 && (
        <Fold name="empty metrics" class="metric quiet" summary={`${empty.length} with no value`}>
          {empty.map(([key, { reason }]) => (
            <p key={key}>
              {entryOf(key).name}: {reason}.
            </p>
          ))}
        </Fold>
      )}
    </>
  );
}
