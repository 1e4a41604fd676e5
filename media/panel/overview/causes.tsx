import { count, listOf } from '../../../src/base/text/wording';
import { causesOf } from '../../../src/metrics/breakdown';
import { Mark } from '../badge';
import { type Figures, focusOn } from './figures';

export function Causes({ digests, open }: Figures) {
  const causes = causesOf(digests);
  if (causes.length === 0) return null;
  return (
    <section>
      <h3>What did not pass, by cause</h3>
      <ul class="causes" aria-label="Causes">
        {causes.map(({ cause, verdict, digests, tasks }) => (
          <li key={`${verdict} ${cause}`}>
            <Mark status={verdict} />
            <strong>{digests.length}</strong>
            <div>
              <button type="button" class="link turn" onClick={() => open(focusOn(cause, digests))}>
                {cause}
              </button>{' '}
              <span class="quiet">
                in {tasks.length > 3 ? count(tasks.length, 'task') : listOf(tasks, 'and')}
              </span>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
