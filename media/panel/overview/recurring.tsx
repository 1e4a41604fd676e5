import { recurringIn } from '../../../src/metrics/mind/recurring';
import { PromptLine } from '../loop/causes';
import type { Figures } from './figures';

export function Recurring({ digests, open }: Figures) {
  const groups = recurringIn(digests);
  if (groups.length === 0) return null;
  return (
    <section aria-label="Misunderstandings that recur">
      <h2>Misunderstandings that recur</h2>
      <ul class="triage marked">
        {groups.map(({ topic, count, unrepaired, prompt, episodes }) => (
          <li key={episodes[0]}>
            <span />
            <strong class="count">{count}</strong>
            <div>
              <button type="button" class="title" onClick={() => open({ title: topic, episodes })}>
                {topic}
              </button>{' '}
              <span class="quiet">{unrepaired} never cleared up</span>
              {prompt?.missing ? (
                <p class="quiet">The prompt lacks: “{prompt.quote}”</p>
              ) : (
                prompt && <PromptLine {...prompt} />
              )}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
