import { showShard } from '../../src/events/matrix';
import { tally } from '../../src/metrics/breakdown';
import { showModality } from '../../src/metrics/conditions';
import { isStale } from '../../src/metrics/stale';
import { isUnfinished } from '../../src/metrics/unfinished';
import { describeAgent } from '../../src/models/endpoints';
import { Caveats, labelsOf } from './caveats';
import { Action } from './controls';
import { usePage } from './page';
import { canResume, isSeveral, unfinishedIn } from './rows';
import { Badge, type Status, Tags } from './status';

/** The verdict on a whole run, and what can be done with it. */
export function RunHeading() {
  const { state, choices, choose } = usePage();
  const { run, digests, live, fingerprints } = state;
  const { episodes, sweep, recorded, proposal, hunt, models, startedAt } = run.header;
  const isAlone = choices.tab === 'overview' || !isSeveral(run.header);
  const finished = digests.filter((digest) => !isUnfinished(digest));
  const { passed, failed, ungraded } = tally(finished);
  const unfinished = unfinishedIn(state);
  const statuses: [Status, unknown][] = [
    ['running', live],
    ['failed', failed],
    ['stopped', unfinished],
    ['ungraded', ungraded],
  ];
  const [status = 'passed'] = statuses.find(([, holds]) => holds) ?? [];
  const stale = finished.filter((one) => fingerprints && isStale(one, fingerprints)).length;
  const cached = digests.filter((digest) => digest.cached).length;
  const overruled = digests.filter((digest) => digest.overruled).length;
  const voiced = digests.find(({ backend }) => backend);
  const hasText = digests.some(({ modality }) => modality === 'text');
  const about = [
    recorded
      ? `Scored from ${recorded.file}`
      : `${sweep ? 'Sweep' : hunt ? 'Hunt' : 'Run'} on ${describeAgent(models)}`,
    proposal && "with a model's edit",
    voiced && `${hasText ? 'text and ' : ''}${showModality(voiced)}`,
    sweep?.shard && `shard ${showShard(sweep.shard)}`,
    new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
    cached > 0 && `${cached} cached`,
    overruled > 0 && `${overruled} overruled`,
  ];
  return (
    <header class="run">
      <div class="verdict row">
        {isAlone && <Badge status={status} />}
        <h1>
          {passed} passed, {failed} failed
          {ungraded > 0 && `, ${ungraded} ungraded`}
          {unfinished > 0 && `, ${unfinished} not finished`}
          {!live && ungraded + unfinished > 0 && (
            <span class="quiet">{` (${passed + failed} of ${episodes} graded)`}</span>
          )}
        </h1>
        {isAlone && <Tags of={labelsOf(run.header)} />}
        {canResume(state) && (
          <Action sends={{ type: 'resume' }} look={isAlone ? 'primary' : 'secondary'}>
            Resume
          </Action>
        )}
      </div>
      <p class="quiet">{about.filter(Boolean).join(' · ')}</p>
      {stale > 0 && (
        <p class="ungraded">
          {stale} of {finished.length} {stale > 1 ? 'are' : 'is'} stale: the suite has been edited
          since.
        </p>
      )}
      <Caveats />
      {isSeveral(run.header) && (
        <div class="tabs row">
          <button
            type="button"
            aria-pressed={choices.tab === 'overview'}
            onClick={() => choose({ tab: 'overview' })}
          >
            Overview
          </button>
          <button
            type="button"
            aria-pressed={choices.tab === 'episodes'}
            onClick={() => choose({ tab: 'episodes', focus: undefined })}
          >
            Episodes
          </button>
          {!live && (
            <span class="row">
              {!hunt && <Action sends={{ type: 'compare' }}>Compare</Action>}
              <Action sends={{ type: 'export' }}>Export</Action>
              <Action sends={{ type: 'delete' }}>Delete</Action>
            </span>
          )}
        </div>
      )}
    </header>
  );
}
