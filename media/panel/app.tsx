import { OFFLINE_NOTICE } from '../../src/metrics/explain';
import { showTally, tally } from '../../src/metrics/tally';
import { Episodes } from './episodes';
import { Overview } from './overview/overview';
import type { Page } from './state';

export function App(page: Page) {
  const { state, send } = page;
  const { header } = state.run;
  const several = header.episodes > 1;
  return (
    <>
      {several && <RunHeading {...page} />}
      {header.offline && (
        <aside class="notice">
          <p>
            <strong>Offline.</strong> {OFFLINE_NOTICE}
          </p>
          <button type="button" class="in-editor" onClick={() => send({ type: 'select-model' })}>
            Select model
          </button>
        </aside>
      )}
      {several && state.tab === 'overview' ? (
        <Overview {...page} />
      ) : (
        <Episodes key={header.id} {...page} />
      )}
    </>
  );
}

function RunHeading({ state: { run, digests, tab }, choose }: Page) {
  const counts = tally(digests);
  const unfinished = run.header.episodes - digests.length;
  const verdict =
    counts.failed > 0 ? 'failed' : counts.ungraded + unfinished > 0 ? 'ungraded' : 'passed';
  return (
    <header class="run">
      <h2>
        <span class={verdict}>{showTally(counts)}</span>
        {unfinished > 0 && <span class="quiet"> · {unfinished} not finished</span>}
      </h2>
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
      </div>
    </header>
  );
}
