import { useState } from 'preact/hooks';
import { count } from '../../src/base/text/wording';
import { showCondition } from '../../src/metrics/conditions';
import { Mark, type Row } from './badge';

const AT_A_TIME = 200;

interface Props {
  rows: readonly Row[];
  /** The figure that these episodes are behind. */
  title: string | undefined;
  shown: Row | undefined;
  select(episode: string): void;
}

export function EpisodeList({ rows, title, shown, select }: Props) {
  const [most, setMost] = useState(AT_A_TIME);
  const severalTrials = rows.some(({ condition }) => condition.trial > 0);
  return (
    <nav aria-label="Episodes">
      {title && (
        <h3>
          {title} <span class="quiet">· {count(rows.length, 'episode')}</span>
        </h3>
      )}
      <ul>
        {rows.slice(0, most).map((row) => (
          <li key={row.id}>
            <button type="button" aria-current={row === shown} onClick={() => select(row.id)}>
              <Mark status={row.status} /> {row.condition.task ?? row.id}{' '}
              <span class="quiet">
                {showCondition(row.condition, severalTrials).replace(/^persona /, '')}
              </span>
              {row.overruled && <span class="tag">overruled</span>}
            </button>
          </li>
        ))}
        {rows.length > most && (
          <li>
            <button type="button" class="more" onClick={() => setMost(most + AT_A_TIME)}>
              Show more of the other {rows.length - most}
            </button>
          </li>
        )}
      </ul>
    </nav>
  );
}
