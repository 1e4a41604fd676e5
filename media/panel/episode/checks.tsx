import type { Check } from '../../../src/events/events';
import { type Section, Source } from '../controls';
import { Mark, statusOf } from '../status';

export function checksSection(checks: readonly Check[], task: string): Section | false {
  const applying = checks.filter(({ applies }) => applies !== false);
  return (
    checks.length > 0 && {
      name: 'Checks',
      hint: `${applying.filter(({ holds }) => holds).length} of ${applying.length} met`,
      content: (
        <ul class="checks marked">
          {checks.map(({ place, title, holds, applies, detail }) => (
            <li key={`${place} ${title} ${detail}`}>
              {applies === false ? (
                <Mark status="waiting" word="Does not apply" />
              ) : (
                <Mark status={statusOf(holds)} />
              )}
              <div>
                <Source sends={{ type: 'reveal', task, place }} title="Go to the expectation">
                  {title}
                </Source>
                {detail && <p class="quiet">{detail}</p>}
              </div>
            </li>
          ))}
        </ul>
      ),
    }
  );
}
