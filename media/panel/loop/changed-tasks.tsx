import { count } from '../../../src/base/text/wording';
import type { ChangedTask } from '../../../src/metrics/compare/comparison';
import type { Step } from '../../../src/metrics/compare/divergence';
import { showRates } from '../../../src/metrics/compare/pairs';
import { Action } from '../controls';
import { Speech } from '../conversation/speech';
import { Mark } from '../status';

const SIDES = { before: 'Before', after: 'After' } as const;

/** Each opens on its two conversations, from where they part. */
export function ChangedTasks({ changed }: { changed: readonly ChangedTask[] }) {
  return (
    <section aria-label="Tasks">
      <h2>Tasks</h2>
      {changed.length === 0 && <p class="quiet">None was fixed or broken.</p>}
      {changed.map(({ task, movement, passRate, episodes, parting }, at) => (
        <details key={task} open={at === 0}>
          <summary>
            <Mark status={passRate.after > passRate.before ? 'passed' : 'failed'} word={movement} />
            {task}{' '}
            <span class="quiet">
              {movement}, {showRates(passRate)}
            </span>
          </summary>
          {parting?.last && (
            <div class="shared">
              <p class="quiet">They part after {count(parting.shared, 'step')}, ending with:</p>
              <StepView {...parting.last} />
            </div>
          )}
          <div class="sides">
            {(['before', 'after'] as const).map((side) => (
              <section key={side} aria-label={`${SIDES[side]}, ${task}`}>
                <Action
                  sends={{
                    type: 'open-compared',
                    run: episodes[side].run,
                    episode: episodes[side].id,
                  }}
                  title={episodes[side].reason}
                >
                  {SIDES[side]}: {episodes[side].verdict}
                </Action>
                {parting?.[side].map((step) => (
                  <StepView key={step} {...step} />
                ))}
              </section>
            ))}
          </div>
        </details>
      ))}
    </section>
  );
}

function StepView({ by, kind, text }: Step) {
  return (
    <div class={`turn ${by}`}>
      <Speech speaker={by === 'user' ? 'Customer' : 'Agent'}>
        <p>{kind === 'call' ? <code>{text}</code> : text}</p>
      </Speech>
    </div>
  );
}
