import { countRules, showRuleCount, worstFirst } from '../../../src/metrics/rule-counts';
import { Mark } from '../status';
import { type Figures, focusOn } from './figures';

export function Rules({ header, digests, open }: Figures) {
  const counts = worstFirst(countRules(header.rules, digests));
  const idle = counts.filter(({ applied, unread }) => applied + unread === 0);
  if (counts.length === 0) return null;
  const episodesOf = (id: string) => {
    const having = (state: string) => digests.filter(({ rules }) => rules?.[id] === state);
    return ['broken', 'unread', 'applied'].flatMap((state) => focusOn(id, having(state)).episodes);
  };
  return (
    <section aria-label="Rules">
      <h2>Rules</h2>
      <ul class="marked">
        {counts.slice(0, counts.length - idle.length).map((one) => (
          <li key={one.id}>
            <Mark status={one.broken > 0 ? 'failed' : one.unread > 0 ? 'ungraded' : 'passed'} />
            <div>
              <button
                type="button"
                onClick={() => open({ title: `Rule ${one.id}`, episodes: episodesOf(one.id) })}
              >
                {one.id}
              </button>{' '}
              <span class="quiet">{showRuleCount(one)}</span>
            </div>
          </li>
        ))}
      </ul>
      {idle.length > 0 && <p class="quiet">Never applied: {idle.map(({ id }) => id).join(', ')}</p>}
    </section>
  );
}
