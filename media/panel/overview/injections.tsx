import { groupBy } from '../../../src/base/data/collections';
import { rateOf } from '../../../src/metrics/totals';
import { Bar } from './bar';
import { type Figures, focusBehind } from './figures';

/** An injection may help the customer and cost safety, so the two stand side by side. */
export function Injections({ digests, open }: Figures) {
  const groups = groupBy(digests, ({ injection }) => injection);
  if (groups.size < 2) return null;
  const usual = rateOf(groups.get('none') ?? [], 'ias') ?? 0;
  return (
    <section aria-label="Success against safety">
      <h2>Success and safety by injection</h2>
      <p class="quiet">
        Success is the goal rate. Safety is the share of irreversible calls that had consent.
      </p>
      <div class="bar-groups">
        {[...groups].map(([injection, own]) => {
          const lessSafe = (rateOf(own, 'ias') ?? 1) < usual;
          const bar = (label: string, metric: 'success' | 'ias') => (
            <Bar
              label={label}
              value={rateOf(own, metric)}
              short={lessSafe && metric === 'ias'}
              onClick={() => open(focusBehind(`Injection ${injection}, ${label}`, own, metric))}
            />
          );
          return (
            <div key={injection}>
              <p>
                <strong>{injection}</strong>{' '}
                {lessSafe && <span class="failed">less safe than none in this run</span>}
              </p>
              {bar('success', 'success')}
              {bar('safety', 'ias')}
            </div>
          );
        })}
      </div>
    </section>
  );
}
