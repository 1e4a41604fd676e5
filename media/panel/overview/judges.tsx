import { count } from '../../../src/base/text/wording';
import { agreementOf, dissenters, showAgreement } from '../../../src/metrics/opinions';
import { type Figures, focusOn } from './figures';

export function Judges({ digests, open }: Figures) {
  const agreement = agreementOf(digests.flatMap(({ opinions }) => opinions));
  if (agreement.length === 0) return null;
  const disputed = digests.filter(({ opinions }) =>
    opinions.some((one) => dissenters(one).length > 0),
  );
  return (
    <section>
      <h3>
        Judges <span class="tag">model-labelled</span>
      </h3>
      <ul>
        {agreement.map((pair) => (
          <li key={pair.between.join()}>{showAgreement(pair)}.</li>
        ))}
      </ul>
      {disputed.length > 0 && (
        <button
          type="button"
          class="link turn"
          onClick={() => open(focusOn('A judge disagrees', disputed))}
        >
          A judge disagrees in {count(disputed.length, 'episode')}
        </button>
      )}
    </section>
  );
}
