import { useMemo } from 'preact/hooks';
import { metricsOf } from '../../../src/metrics/figures';
import { gateOn } from '../../../src/metrics/run-metrics';
import { missedThresholds } from '../../../src/metrics/thresholds';
import { addUp } from '../../../src/metrics/usage';
import type { Focus } from '../choices';
import { Sections } from '../controls';
import { usePage } from '../page';
import { SpendingList } from '../spending';
import { Mark, statusOf } from '../status';
import { Causes } from './causes';
import { HeatMap } from './heat-map';
import { Injections } from './injections';
import { judgesSection } from './judges';
import { MetricTable } from './metric-table';
import { Modalities } from './modalities';
import { Recurring } from './recurring';
import { Rules } from './rules';
import { Triage } from './triage';

export function Overview() {
  const { state, choices, choose } = usePage();
  const { run, digests, live, triage } = state;
  const { header } = run;
  const metrics = useMemo(() => metricsOf(digests, header.metrics), [digests, header]);
  const open = (focus: Focus) => {
    const turns = focus.metric && { Metrics: true, [`metric ${focus.metric}`]: true };
    choose({ tab: 'episodes', focus, selected: undefined, open: { ...choices.open, ...turns } });
  };
  const figures = { header, digests, metrics, open };
  const missed = missedThresholds(metrics, header.metrics);
  const gate = useMemo(() => (live ? [] : gateOn(header, digests)), [live, header, digests]);
  return (
    <div class="overview">
      {triage ? <Triage groups={triage} open={open} /> : <Causes {...figures} />}
      {gate.length > 0 && (
        <section>
          <h2>Gate</h2>
          <ul class="marked">
            {gate.map(({ metric, holds, message }) => (
              <li key={metric}>
                <Mark status={statusOf(holds)} />
                {message}
              </li>
            ))}
          </ul>
        </section>
      )}
      <Recurring {...figures} />
      <Rules {...figures} />
      {!header.recorded && (
        <>
          <HeatMap {...figures} />
          <Modalities {...figures} />
          <Injections {...figures} />
        </>
      )}
      <Sections
        of={[
          {
            name: 'Metrics',
            hint: missed.length > 0 && `${missed.length} off target`,
            content: (
              <>
                <MetricTable {...figures} />
                <SpendingList spending={addUp(digests.map(({ spending }) => spending))} />
              </>
            ),
          },
          judgesSection(figures),
        ]}
      />
    </div>
  );
}
