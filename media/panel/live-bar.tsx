import { useEffect, useState } from 'preact/hooks';
import { duration } from '../../src/base/text/wording';
import { Action } from './controls';
import { Composer } from './loop/composer';
import { usePage, usePinned } from './page';
import { isSeveral, unfinishedIn } from './rows';

const LONG_WAIT_MS = 4000;

/** What a live run is waiting for, and the way to stop it. */
export function LiveBar() {
  const { state, choices, shown } = usePage();
  const { run, elsewhere, listening, notice, status } = state;
  const { episodes } = run.header;
  const bar = usePinned<HTMLElement>('bottom');
  const finished = episodes - unfinishedIn(state);
  const watched = choices.tab === 'episodes' && shown?.status === 'running' ? shown.id : undefined;
  return (
    <section ref={bar} class="live" aria-label="Progress" tabIndex={-1}>
      {isSeveral(run.header) && (
        <progress max={episodes} value={finished} aria-label="Episodes finished" />
      )}
      {listening ? (
        <Composer />
      ) : (
        <div>
          {watched ? (
            <Wait episode={watched} />
          ) : (
            <p>{status ?? `${finished} of ${episodes} finished.`}</p>
          )}
          {elsewhere && <p class="quiet">It is being played outside this window.</p>}
          <p class="ungraded" aria-live="polite">
            {notice}
          </p>
        </div>
      )}
      {!elsewhere && (
        <Action sends={{ type: 'stop' }} look="secondary">
          Stop
        </Action>
      )}
    </section>
  );
}

function Wait({ episode }: { episode: string }) {
  const { run, heardAt, drafts } = usePage().state;
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const waited = Date.now() - (heardAt.get(episode) ?? Date.now());
  const hasEnded = run.episodes.get(episode)?.events.some(({ type }) => type === 'ended');
  const awaited = drafts.has(episode) ? 'the rest of the reply' : 'a reply';
  return (
    <p>
      {hasEnded ? 'Grading…' : `Waiting for ${awaited}…`}{' '}
      {waited > LONG_WAIT_MS && duration(waited)}
    </p>
  );
}
