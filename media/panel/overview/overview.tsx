import { addUp } from '../../../src/metrics/usage';
import { SpendingList } from '../spending';
import type { Focus, Page } from '../state';
import { Judges } from './judges';
import { MetricTable } from './metric-table';

export function Overview({ state: { run, digests }, choose }: Page) {
  const open = (focus: Focus) => choose({ tab: 'episodes', focus, selected: undefined });
  const figures = { header: run.header, digests, open };
  return (
    <main class="overview">
      <MetricTable {...figures} />
      <Judges {...figures} />
      <SpendingList spending={addUp(digests.map(({ spending }) => spending))} />
    </main>
  );
}
