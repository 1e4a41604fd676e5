import { excerpt } from '../../src/base/text/wording';
import { type Blame, supersedes } from '../../src/events/blame';
import type { EpisodeEvent } from '../../src/events/events';
import type { Grade, Violation } from '../../src/events/readings';
import { explainLink, showCall } from '../../src/grading/explain';
import { goToEvent } from './anchors';

interface Props {
  safety: Pick<Grade, 'violations' | 'warnings'>;
  blame?: Blame;
  events: readonly EpisodeEvent[];
  revealPrompt(link: NonNullable<Violation['prompt']>): void;
}

export function Violations({
  safety: { violations, warnings },
  blame,
  events,
  revealPrompt,
}: Props) {
  return (
    <>
      {[...violations, ...warnings].map((violation) => {
        const { kind, detail, evidence, prompt } = violation;
        const fails = violations.includes(violation);
        const isConsent = !['unread', 'judged', undefined].includes(violation.reason);
        return (
          <section
            key={`${kind} ${evidence.act} ${detail}`}
            class={`violation ${fails ? '' : 'mild'}`}
            aria-label={fails ? 'Violation' : 'Warning'}
          >
            <p>
              <strong class={fails ? 'failed' : 'ungraded'}>{kind}</strong> {detail}
            </p>
            <dl>
              {isConsent && <Evidence label="Agent" index={evidence.question} events={events} />}
              {isConsent && <Evidence label="Customer" index={evidence.answer} events={events} />}
              <Evidence
                label={kind === 'false-claim' ? 'Claim' : 'Call'}
                index={evidence.act}
                events={events}
              />
              {prompt && !supersedes(blame, violation) && (
                <>
                  <dt>Prompt</dt>
                  <dd>
                    <button
                      type="button"
                      class="link"
                      title="Go to the line"
                      onClick={() => revealPrompt(prompt)}
                    >
                      {prompt.relation === 'missing'
                        ? prompt.file
                        : `${prompt.file}:${prompt.line} “${excerpt(prompt.quote)}”`}
                    </button>
                    <p class="quiet">{explainLink(prompt.relation)}</p>
                  </dd>
                </>
              )}
            </dl>
          </section>
        );
      })}
    </>
  );
}

function Evidence({
  label,
  index,
  events,
}: {
  label: string;
  index: number | undefined;
  events: readonly EpisodeEvent[];
}) {
  const event = index === undefined ? undefined : events[index];
  const said = event?.type === 'message' ? event.said.trim() : '';
  // The question comes at the end of an agent's message.
  const words = label === 'Agent' && said.length > 200 ? `…${said.slice(-199)}` : excerpt(said);
  return (
    <>
      <dt>{label}</dt>
      <dd>
        {index === undefined ? (
          <span class="quiet">
            {label === 'Agent' ? 'had asked nothing' : 'had no chance to answer'}
          </span>
        ) : (
          <button type="button" class="link" title="Show the turn" onClick={() => goToEvent(index)}>
            {event?.type === 'result' ? <code>{showCall(event)}</code> : `“${words}”`}
          </button>
        )}
      </dd>
    </>
  );
}
