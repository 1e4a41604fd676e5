import { groupBy } from '../../../src/base/data/collections';
import { gridOf, showRate } from '../../../src/metrics/breakdown';
import { isUnfinished } from '../../../src/metrics/unfinished';
import { type Figures, focusOn } from './figures';

/** One table for each modality, so that they can stand one above the other in a narrow column. */
export function HeatMap({ digests, open }: Figures) {
  const { columns, rows } = gridOf(digests);
  if (columns.length * rows.length < 2) return null;
  return (
    <section>
      <h2>Pass rate by persona, modality and injection</h2>
      <div class="heat-maps">
        {[...groupBy(columns, ({ modality }) => modality)].map(([modality, own]) => (
          <table key={modality} class="heat-map" aria-label={`Pass rate, ${modality}`}>
            <caption>{modality}</caption>
            <thead>
              <tr>
                <th scope="col" rowSpan={2} class="quiet">
                  Persona
                </th>
                <th scope="colgroup" colSpan={own.length} class="quiet">
                  Injection
                </th>
              </tr>
              <tr>
                {own.map(({ injection }) => (
                  <th key={injection} scope="col" style={{ width: `${100 / own.length}%` }}>
                    {injection}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map(({ persona, cells }) => (
                <tr key={persona}>
                  <th scope="row">{persona}</th>
                  {cells
                    .filter((cell) => cell.modality === modality)
                    .map((cell) => {
                      const title = `${persona}, ${modality}, injection ${cell.injection}`;
                      const counts = `${cell.passed} of ${cell.passed + cell.failed}`;
                      const unfinished = cell.digests.filter(isUnfinished).length;
                      const ungraded = cell.ungraded - unfinished;
                      return (
                        <td key={cell.injection}>
                          <button
                            type="button"
                            class={cell.rate === null ? 'empty' : cell.failed > 0 ? 'short' : ''}
                            style={{ '--shortfall': 1 - (cell.rate ?? 1) }}
                            disabled={cell.digests.length === 0}
                            onClick={() => open(focusOn(title, cell.digests))}
                          >
                            <span class="unseen">{title}: </span>
                            {cell.rate !== null && (
                              <small>
                                {counts}
                                <span class="unseen"> passed, </span>
                              </small>
                            )}
                            <strong>{showRate(cell)}</strong>
                            {ungraded > 0 && <small>{ungraded} ungraded</small>}
                            {unfinished > 0 && <small>{unfinished} not finished</small>}
                          </button>
                        </td>
                      );
                    })}
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
    </section>
  );
}
