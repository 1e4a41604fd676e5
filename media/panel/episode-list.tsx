import { showTally, tally } from '../../src/metrics/tally';
import { Mark, type Row } from './badge';

interface Props {
  rows: readonly Row[];
  planned: number;
  shown: Row | undefined;
  select(episode: string): void;
}

export function EpisodeList({ rows, planned, shown, select }: Props) {
  const finished = rows.filter(({ status }) => status !== 'running').map(({ outcome }) => outcome);
  const severalTrials = rows.some(({ outcome }) => outcome.trial > 0);
  return (
    <nav aria-label="Episodes">
      <h2>
        {showTally(tally(finished))}
        {finished.length < planned && (
          <span class="quiet"> · {planned - finished.length} not finished</span>
        )}
      </h2>
      <ul>
        {rows.map((row) => (
          <li key={row.episode.id}>
            <button
              type="button"
              aria-current={row === shown}
              onClick={() => select(row.episode.id)}
            >
              <Mark status={row.status} /> {row.outcome.task ?? row.outcome.id}{' '}
              <span class="quiet">
                {[row.episode.started.customer?.id, severalTrials && `trial ${row.outcome.trial}`]
                  .filter(Boolean)
                  .join(', ')}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}
