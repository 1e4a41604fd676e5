import { useEffect } from 'preact/hooks';
import type { Row } from './badge';
import { EpisodeList } from './episode-list';
import { EpisodeView } from './episode-view';
import type { Page, State } from './state';

/** The list of a run's episodes, or of those behind a figure, and one of them in full. */
export function Episodes(page: Page) {
  const { state, send, choose } = page;
  const rows = rowsOf(state);
  const shown = rows.find(({ id }) => id === state.selected) ?? firstToShow(rows, state);
  const episode = shown && state.run.episodes.get(shown.id);
  const waiting = state.digests.some(({ id, missing }) => missing && id === shown?.id);
  const wanted = episode || waiting ? undefined : shown?.id;
  useEffect(() => {
    if (wanted !== undefined) send({ type: 'open', episode: wanted });
  }, [wanted, send]);
  return (
    <>
      {state.run.header.episodes > 1 && (
        <EpisodeList
          key={state.focus?.title}
          rows={rows}
          title={state.focus?.title}
          shown={shown}
          select={(selected) => choose({ selected })}
        />
      )}
      {shown && episode && (
        <EpisodeView key={shown.id} episode={episode} status={shown.status} {...page} />
      )}
      {waiting && !episode && <p class="aside">The run does not hold this episode.</p>}
      {!waiting && !episode && (
        <p class="aside in-report">This report holds only some of a large run's conversations.</p>
      )}
    </>
  );
}

/** The episodes behind a figure come worst first already. */
function firstToShow(rows: readonly Row[], { focus, live }: State): Row | undefined {
  if (focus) return rows[0];
  return rows.find(({ status }) => (live ? status === 'running' : status !== 'passed')) ?? rows[0];
}

function rowsOf({ run, digests, live, watched, focus }: State): Row[] {
  const rows = new Map<string, Row>();
  // Episodes that were watched as they ran keep the order in which they started.
  if (watched) {
    for (const { id, started } of run.episodes.values())
      rows.set(id, {
        id,
        condition: { ...started, backend: started.voice?.backend },
        status: live ? 'running' : 'ungraded',
      });
  }
  for (const digest of digests)
    rows.set(digest.id, {
      id: digest.id,
      condition: digest,
      status: digest.verdict,
      cause: digest.cause,
      overruled: digest.overruled !== undefined,
    });
  return focus ? focus.episodes.flatMap((id) => rows.get(id) ?? []) : [...rows.values()];
}
