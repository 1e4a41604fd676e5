import { groupBy } from '../../../src/base/data/collections';
import { entryOf, showValue } from '../../../src/metrics/catalogue';
import { backendOf } from '../../../src/metrics/conditions';
import { metricsOf } from '../../../src/metrics/figures';
import type { Digest } from '../../../src/metrics/summary';
import { thresholdOf } from '../../../src/metrics/thresholds';
import { rateOf } from '../../../src/metrics/totals';
import { Bar } from './bar';
import { type Figures, focusOn } from './figures';

export function Modalities({ header, digests, metrics, open }: Figures) {
  if (metrics.mrs.n === 0) return null;
  const threshold = thresholdOf('mrs', header.metrics);
  const personas = [...groupBy(digests, ({ persona }) => persona)];
  const groups: [string, readonly Digest[]][] =
    personas.length > 1 ? [['All personas', digests], ...personas] : personas;
  const backend = backendOf(digests);
  return (
    <section aria-label="Text against voice">
      <h2>Goal rate in text and by {backend} voice</h2>
      {threshold !== undefined && (
        <p class="quiet">
          The line is {threshold} of the rate in text. Short of it, the agent is not ready for
          voice.
        </p>
      )}
      <div class="bar-groups">
        {groups.map(([name, own]) => {
          const mrs = (own === digests ? metrics : metricsOf(own)).mrs.value;
          const short = mrs !== null && threshold !== undefined && mrs < threshold;
          const [text, voice] = (['text', 'voice'] as const).map((label) => {
            const episodes = own.filter(({ modality }) => modality === label);
            return {
              label,
              value: rateOf(episodes, 'success'),
              onClick: () => open(focusOn(`${name}, ${label}`, episodes)),
            };
          });
          return (
            <div key={name}>
              <p>
                <strong>{name}</strong>{' '}
                <span class="quiet">
                  {entryOf('mrs').name.toLowerCase()} {showValue(mrs)}
                </span>{' '}
                {short && <span class="failed">not&nbsp;ready</span>}
              </p>
              {text && <Bar {...text} />}
              {voice && (
                <Bar
                  {...voice}
                  short={short}
                  line={threshold && Math.min(1, threshold * (text?.value ?? 0))}
                />
              )}
            </div>
          );
        })}
      </div>
    </section>
  );
}
