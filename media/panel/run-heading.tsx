import { showShard } from '../../src/events/matrix';
import { showTally, tally } from '../../src/metrics/breakdown';
import { describeModel, OFFLINE } from '../../src/models/endpoints';
import { Badge } from './badge';
import type { Page } from './state';

/** The verdict on a whole run, and what can be done with it. */
export function RunHeading({ state: { run, digests, tab, live, status }, send, choose }: Page) {
  const { episodes, sweep, recorded, models, startedAt } = run.header;
  const counts = tally(digests, live ? 0 : episodes);
  const unfinished = live ? episodes - digests.length : 0;
  const verdict =
    counts.failed > 0 ? 'failed' : counts.ungraded + unfinished > 0 ? 'ungraded' : 'passed';
  const cached = digests.filter((digest) => digest.cached).length;
  const overruled = digests.filter((digest) => digest.overruled).length;
  const about = [
    recorded
      ? `Scored from ${recorded.file}`
      : `${sweep ? 'Sweep' : 'Run'} on ${describeModel(models.agent ?? OFFLINE)}`,
    run.header.proposal && "with a model's edit",
    sweep?.shard && `shard ${showShard(sweep.shard)}`,
    new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
    cached > 0 && `${cached} cached`,
    overruled > 0 && `${overruled} overruled`,
  ];
  const action = (
    type: 'stop' | 'resume' | 'export' | 'delete' | 'past-runs' | 'compare',
    label: string,
    style = 'link turn',
  ) => (
    <button type="button" class={`${style} in-editor`} onClick={() => send({ type })}>
      {label}
    </button>
  );
  return (
    <header class="run">
      <div class="verdict">
        {tab === 'overview' && <Badge status={live ? 'running' : verdict} />}
        <h2>
          {showTally(counts)}
          {unfinished > 0 && <span class="quiet"> · {unfinished} not finished</span>}
        </h2>
        {live && tab === 'overview' && action('stop', 'Stop', 'secondary')}
        {!live && sweep && !sweep.shard && counts.ungraded > 0 && action('resume', 'Resume', '')}
      </div>
      {live && sweep && (
        <progress max={episodes} value={digests.length} aria-label="Episodes finished" />
      )}
      <p class="quiet">{(live && status) || about.filter(Boolean).join(' · ')}</p>
      <div class="tabs">
        <button
          type="button"
          aria-pressed={tab === 'overview'}
          onClick={() => choose({ tab: 'overview' })}
        >
          Overview
        </button>
        <button
          type="button"
          aria-pressed={tab === 'episodes'}
          onClick={() => choose({ tab: 'episodes', focus: undefined })}
        >
          Episodes
        </button>
        {!live && (
          <span class="actions">
            {action('compare', 'Compare')}
            {action('past-runs', 'Past runs')}
            {action('export', 'Export')}
            {action('delete', 'Delete')}
          </span>
        )}
      </div>
    </header>
  );
}
