import { count } from '../../../src/base/text/wording';
import { agreementOf, dissenters, showAgreement } from '../../../src/metrics/opinions';
import type { Section } from '../controls';
import { type Figures, focusOn } from './figures';

export function judgesSection({ digests, open }: Figures): Section | false {
  const agreement = agreementOf(digests.flatMap(({ opinions }) => opinions));
  if (agreement.length === 0) return false;
  const disputed = digests.filter(({ opinions }) =>
    opinions.some((one) => dissenters(one).length > 0),
  );
  const content = (
    <>
      <ul>
        {agreement.map((pair) => (
          <li key={pair.between.join()}>{showAgreement(pair)}.</li>
        ))}
      </ul>
      {disputed.length > 0 && (
        <button type="button" onClick={() => open(focusOn('A judge disagrees', disputed))}>
          A judge disagrees in {count(disputed.length, 'episode')}
        </button>
      )}
    </>
  );
  return { name: 'Judges', hint: 'model-labelled', content };
}
