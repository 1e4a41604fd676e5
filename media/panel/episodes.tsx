import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../src/base/text/wording';
import { showModality } from '../../src/metrics/conditions';
import { EpisodeView } from './episode/episode-view';
import { usePage } from './page';
import type { Row } from './rows';
import { Mark, Tags } from './status';

const AT_A_TIME = 200;

/** The list of a run's episodes, or of those behind a figure, and one of them in full. */
export function Episodes() {
  const { state, choices, shown, inEditor, send } = usePage();
  const episode = shown && state.run.episodes.get(shown.id);
  const isMissing = shown?.digest?.missing;
  const wanted = episode || isMissing ? undefined : shown?.id;
  useEffect(() => {
    if (wanted !== undefined) send({ type: 'open', episode: wanted });
  }, [wanted, send]);
  return (
    <div class="episodes">
      {state.run.header.episodes > 1 && <List key={choices.focus?.title} />}
      {shown && episode && <EpisodeView key={shown.id} episode={episode} row={shown} />}
      {!episode && isMissing && <p class="absent">The run does not hold this episode.</p>}
      {wanted && !inEditor && (
        <p class="absent">This report holds only some of a large run's conversations.</p>
      )}
    </div>
  );
}

/** It is one stop for Tab, and the arrow keys move in it. */
function List() {
  const { rows, shown, choices, choose } = usePage();
  const [asked, setAsked] = useState(AT_A_TIME);
  const list = useRef<HTMLUListElement>(null);
  const at = shown ? rows.indexOf(shown) : 0;
  const most = Math.max(asked, at + 2);
  const apart = setsApart(rows);
  useLayoutEffect(() => {
    const all = list.current as HTMLUListElement;
    const row = all.children[at] as HTMLElement | undefined;
    if (!row) return;
    // Only the list may scroll, and scrollIntoView would move the page too.
    const lowest = row.offsetTop + row.offsetHeight - all.clientHeight;
    all.scrollTop = Math.min(Math.max(all.scrollTop, lowest), row.offsetTop);
    if (all.contains(document.activeElement)) row.querySelector('button')?.focus();
  }, [at]);
  const move = (event: KeyboardEvent) => {
    const last = Math.min(most, rows.length) - 1;
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choose({ selected: (rows[to] ?? shown)?.id });
  };
  return (
    <nav aria-label="Episodes">
      {choices.focus && (
        <h2>
          {choices.focus.title} <span class="quiet">· {count(rows.length, 'episode')}</span>
        </h2>
      )}
      <ul ref={list}>
        {rows.slice(0, most).map(({ id, status, condition, stale, digest }) => (
          <li key={id}>
            <button
              type="button"
              aria-current={id === shown?.id}
              tabIndex={id === shown?.id ? 0 : -1}
              onClick={() => choose({ selected: id })}
              onKeyDown={move}
            >
              <Mark status={status} />{' '}
              <span>
                {condition.task ?? id} <span class="quiet">{apart(condition)}</span>{' '}
                <Tags of={[digest?.overruled && 'overruled', stale && 'stale']} />
              </span>
            </button>
          </li>
        ))}
      </ul>
      {rows.length > most && (
        <button type="button" onClick={() => setAsked(most + AT_A_TIME)}>
          Show more of the other {rows.length - most}
        </button>
      )}
    </nav>
  );
}

/** Words a condition by those of its parts in which the rows differ. */
function setsApart(rows: readonly Row[]): (condition: Row['condition']) => string {
  const [persona, modality, injection, trial] = (
    ['persona', 'modality', 'injection', 'trial'] as const
  ).map((axis) => rows.some(({ condition }) => condition[axis] !== rows[0]?.condition[axis]));
  return (one) =>
    [
      persona && (one.persona === 'none' ? 'no persona' : one.persona),
      modality && showModality(one),
      injection && one.injection !== 'none' && `${one.injection} injection`,
      trial && `trial ${one.trial}`,
    ]
      .filter(Boolean)
      .join(', ');
}
