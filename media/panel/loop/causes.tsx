import { count, excerpt } from '../../../src/base/text/wording';
import type { Blame } from '../../../src/events/blame';
import { OFFLINE_BLAME, showEvidence, showOutcome } from '../../../src/workflows/blame/wording';
import type { Page } from '../state';

export function Causes({ blame, send }: Pick<Page, 'send'> & { blame: Blame }) {
  const { causes, offline, calls, model } = blame;
  return (
    <section class={`violation ${causes.length > 0 ? '' : 'mild'}`} aria-label="Cause">
      <p>
        <strong>Cause</strong> {showOutcome(blame)}
      </p>
      <ol class="culprits">
        {causes.map((cause) => (
          <li key={`${cause.file} ${cause.line} ${cause.column}`}>
            <button
              type="button"
              class="link turn"
              title="Go to the line"
              onClick={() => send({ type: 'reveal-prompt', quote: cause.text, line: cause.line })}
            >
              {cause.file}:{cause.line} “{excerpt(cause.text)}”
            </button>
            <p>{showEvidence(cause)}</p>
          </li>
        ))}
      </ol>
      <p class="quiet">
        {offline ? OFFLINE_BLAME : `Measured in ${count(calls, 'call')} to ${model}.`}
      </p>
    </section>
  );
}
