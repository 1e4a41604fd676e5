import type { Difference } from '../../src/base/data/diff';
import { showPath } from '../../src/base/data/json';
import type { Check } from '../../src/events/events';
import { showSide } from '../../src/grading/explain';
import { goToEvent } from './anchors';
import { Mark, statusOf } from './badge';

export function Checks({
  checks,
  reveal,
}: {
  checks: readonly Check[];
  reveal(place: string): void;
}) {
  const unmetFirst = checks.toSorted((a, b) => Number(a.holds === true) - Number(b.holds === true));
  return (
    <ul class="checks" aria-label="Expectations">
      {unmetFirst.map(({ place, title, holds, applies, detail, differences, event }) => (
        <li key={`${place} ${title} ${detail}`}>
          {applies === false ? (
            <span class="mark quiet" role="img" aria-label="Does not apply">
              –
            </span>
          ) : (
            <Mark status={statusOf(holds)} />
          )}
          <div>
            <button
              type="button"
              class="link"
              title="Go to the expectation"
              onClick={() => reveal(place)}
            >
              {holds === false ? detail : title}
            </button>
            {applies === false && <span class="tag">does not apply</span>}
            {event !== undefined && (
              <button type="button" class="link jump" onClick={() => goToEvent(event)}>
                Show the turn
              </button>
            )}
            {holds !== false && detail && <p class="quiet">{detail}</p>}
            {differences && differences.length > 0 && <Differences differences={differences} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Differences({ differences }: { differences: readonly Difference[] }) {
  return (
    <table>
      <thead>
        <tr>
          <th>Field</th>
          <th>Expected</th>
          <th>Actual</th>
        </tr>
      </thead>
      <tbody>
        {differences.map(({ path, expected, actual }) => (
          <tr key={showPath(path)}>
            <td>{showPath(path)}</td>
            <td class="expected">{showSide(expected)}</td>
            <td class="actual">{showSide(actual)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
