import { useMemo } from 'preact/hooks';
import { missingFrom } from '../../../src/metrics/breakdown';
import { metricsOf } from '../../../src/metrics/figures';
import { metricsWithIntervals } from '../../../src/metrics/intervals';
import { gateOf } from '../../../src/metrics/thresholds';
import { addUp } from '../../../src/metrics/usage';
import { Mark, statusOf } from '../badge';
import { SpendingList } from '../spending';
import type { Focus, Page } from '../state';
import { Causes } from './causes';
import { HeatMap } from './heat-map';
import { Injections } from './injections';
import { Judges } from './judges';
import { MetricTable } from './metric-table';
import { Modalities } from './modalities';

export function Overview({ state: { run, digests, live }, choose }: Page) {
  const { header } = run;
  const metrics = useMemo(
    () =>
      live
        ? metricsOf(digests, header.metrics)
        : metricsWithIntervals(digests, header.metrics, header.seed),
    [digests, header, live],
  );
  const open = (focus: Focus) => choose({ tab: 'episodes', focus, selected: undefined });
  const figures = { header, digests, metrics, open };
  const gate =
    live || header.sweep?.shard
      ? []
      : gateOf(metrics, header.metrics, missingFrom(digests, header.episodes));
  return (
    <main class="overview">
      {gate.length > 0 && (
        <section>
          <h3>Gate</h3>
          {gate.map(({ metric, holds, message }) => (
            <p key={metric}>
              <Mark status={statusOf(holds)} />
              {message}
            </p>
          ))}
        </section>
      )}
      <HeatMap {...figures} />
      <Causes {...figures} />
      <Modalities {...figures} />
      <Injections {...figures} />
      <MetricTable {...figures} />
      <Judges {...figures} />
      <SpendingList spending={addUp(digests.map(({ spending }) => spending))} />
    </main>
  );
}
