import { asText, showPath } from '../../src/data/json';
import type { Draft, EpisodeEvent, Result } from '../../src/events/events';
import { showCall, showSide } from '../../src/metrics/explain';
import { excerpt } from '../../src/text/wording';
import type { Side } from '../../src/world/domain';

const NAMES: Record<Side, string> = { agent: 'Agent', user: 'Customer' };

interface Props {
  events: readonly EpisodeEvent[];
  /** The indexes of the events that made the episode fail. */
  blamed: readonly (number | undefined)[];
  draft: Draft | undefined;
  running: boolean;
}

export function Transcript({ events, blamed, draft, running }: Props) {
  return (
    <ol class="transcript" aria-label="Conversation">
      {events.map((event, index) => {
        const content = contentOf(event);
        const side = 'by' in event ? event.by : '';
        return (
          content && (
            <li
              key={anchor(index)}
              id={anchor(index)}
              tabIndex={-1}
              class={`${side} ${blamed.includes(index) ? 'blamed' : ''}`}
            >
              {content}
            </li>
          )
        );
      })}
      {running && (
        <li class={draft?.text ? draft.by : ''} aria-busy="true">
          {draft?.text ? (
            <Speech by={draft.by} text={draft.text} />
          ) : (
            <p class="aside">Waiting for a reply…</p>
          )}
        </li>
      )}
    </ol>
  );
}

export function goToEvent(index: number): void {
  const element = document.getElementById(anchor(index));
  element?.scrollIntoView({ block: 'center' });
  element?.focus();
}

function anchor(index: number): string {
  return `event-${index}`;
}

function contentOf(event: EpisodeEvent) {
  switch (event.type) {
    case 'message': {
      const silent = event.by === 'agent' && event.calls.length === 0;
      if (event.said) return <Speech by={event.by} text={event.said} />;
      return silent && <p class="aside">The agent said nothing.</p>;
    }
    case 'result':
      return <ToolCall result={event} />;
    case 'discarded':
      return (
        <details class="aside">
          <summary>A reply of the customer was discarded. {event.reason}</summary>
          <pre>{event.text}</pre>
        </details>
      );
    case 'ended':
      return <p class="aside">{event.detail}</p>;
    default:
      return null;
  }
}

function Speech({ by, text }: { by: Side; text: string }) {
  return (
    <div class="speech">
      <span class="speaker">{NAMES[by]}</span>
      <p>{text}</p>
    </div>
  );
}

function ToolCall({ result }: { result: Result }) {
  const { by, ok, effect, args, output, changes } = result;
  return (
    <details class={`call ${ok ? '' : 'error'}`}>
      <summary>
        <code>{showCall(result)}</code>
        {by === 'user' && <span class="tag">customer</span>}
        {effect && effect !== 'read' && <span class={`tag ${effect}`}>{effect}</span>}
        <span class="output">{`${ok ? '' : 'Error: '}${excerpt(asText(output))}`}</span>
        {changes.slice(0, 4).map(({ path, was, value }) => (
          <span class="change" key={showPath(path)}>
            {showPath(path)}: {showSide(was)} → {showSide(value)}
          </span>
        ))}
        {changes.length > 4 && <span class="change">and {changes.length - 4} more</span>}
      </summary>
      <pre>{JSON.stringify({ args, [ok ? 'result' : 'error']: output, changes }, null, 2)}</pre>
    </details>
  );
}
