import { count, listOf } from '../../../src/base/text/wording';
import { causesOf } from '../../../src/metrics/breakdown';
import { isUnfinished } from '../../../src/metrics/unfinished';
import { Mark } from '../status';
import { type Figures, focusOn } from './figures';

export function Causes({ digests, open }: Figures) {
  const causes = causesOf(digests.filter((digest) => !isUnfinished(digest)));
  if (causes.length === 0) return null;
  return (
    <section>
      <h2>What did not pass, by cause</h2>
      <ul class="causes marked" aria-label="Causes">
        {causes.map(({ cause, verdict, digests, tasks }) => (
          <li key={`${verdict} ${cause}`}>
            <Mark status={verdict} />
            <strong>{digests.length}</strong>
            <div>
              <button type="button" onClick={() => open(focusOn(cause, digests))}>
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
