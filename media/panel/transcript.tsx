import { Fragment } from 'preact';
import { asText, showPath } from '../../src/base/data/json';
import { excerpt } from '../../src/base/text/wording';
import type { EpisodeEvent, Injected, Result, Started } from '../../src/events/events';
import { type Episode, numbersOf } from '../../src/events/run';
import { showCall, showSide } from '../../src/grading/explain';
import { gradingOf } from '../../src/grading/stored';
import { partOf, speakerOf } from '../../src/metrics/mind/actions';
import { anchor } from './anchors';
import { TurnActions } from './loop/actions';
import { Composer } from './loop/composer';
import { showStroke, strokeOf } from './map/stroke';
import { useLanes } from './mind/lanes';
import { ReadingNote } from './readings';
import { Speech, Spoken } from './speech';
import type { Page } from './state';

const SOURCES: Record<Injected['source'], string> = {
  persona: 'Persona injected from here on',
  model: 'Context injected, inferred by a model',
  rules: 'Context injected, inferred by rules',
};

interface Props extends Page {
  episode: Episode;
  /** The indexes of the events that made the episode fail. */
  blamed: readonly (number | undefined)[];
  running: boolean;
}

export function Transcript({ episode, blamed, running, ...page }: Props) {
  const draft = page.state.drafts.get(episode.id);
  const numbers = numbersOf(episode.events);
  const { heading, laneAt, astrayAt } = useLanes(episode, running, page);
  // A reading of the conversation as a whole goes at its end.
  const end = episode.events.findIndex(({ type }) => type === 'ended');
  const readings = running ? [] : gradingOf(episode.events).readings;
  return (
    <>
      {heading}
      <ol class="transcript" aria-label="Conversation">
        {episode.events.map((event, index) => {
          const content = contentOf(event, episode.started, page);
          const lane = laneAt(index);
          const classes = [
            'by' in event && event.by,
            blamed.includes(index) && 'blamed',
            lane && 'laned',
          ];
          return (
            <Fragment key={anchor(index)}>
              {index > 1 && index - 1 === episode.started.kept && (
                <li class="parting anew">Played anew from here</li>
              )}
              {content && index === astrayAt && <li class="parting">First lasting misalignment</li>}
              {content && (
                <li id={anchor(index)} tabIndex={-1} class={classes.filter(Boolean).join(' ')}>
                  {content}
                  {!page.state.live && (
                    <TurnActions
                      episode={episode}
                      index={index}
                      from={numbers.get(index)}
                      {...page}
                    />
                  )}
                  {lane}
                </li>
              )}
              {readings
                .filter(({ event = end }) => event === index)
                .map((reading) => (
                  <li key={`${reading.question} ${reading.answer}`}>
                    <ReadingNote reading={reading} events={episode.events} />
                  </li>
                ))}
            </Fragment>
          );
        })}
        {running && !page.state.listening && (
          <li class={draft?.text ? draft.by : ''} aria-busy="true">
            {draft?.text ? (
              <Speech speaker={speakerOf(draft.by, episode.started.board)}>
                <p>{draft.text}</p>
              </Speech>
            ) : (
              <p class="aside">Waiting for a reply…</p>
            )}
          </li>
        )}
      </ol>
      {running && page.state.listening && <Composer {...page} />}
    </>
  );
}

function contentOf(event: EpisodeEvent, { voice, yardstick, board }: Started, page: Page) {
  switch (event.type) {
    case 'message': {
      const speaker = speakerOf(event.by, board);
      const silent = event.by === 'agent' && event.calls.length === 0;
      if (!event.said) return silent && <p class="aside">The agent said nothing.</p>;
      if (voice)
        return (
          <Spoken
            message={event}
            speaker={speaker}
            critical={yardstick?.critical ?? []}
            {...page}
          />
        );
      return (
        <Speech speaker={speaker}>
          <p>{event.said}</p>
        </Speech>
      );
    }
    case 'injected':
      return (
        <details class="injected">
          <summary>
            {SOURCES[event.source]}
            <span class="output">
              {excerpt(event.text.split('\n- ').slice(1).join(' · '), 160)}
            </span>
          </summary>
          <pre>{event.text}</pre>
        </details>
      );
    case 'result':
      return <ToolCall result={board ? withStroke(event) : event} part={partOf(event.by, board)} />;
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

/** A canvas is thousands of characters, and the map shows it better. */
function withStroke(result: Result): Result {
  const { was = '', value = '' } = result.changes.find(({ path }) => path[0] === 'canvas') ?? {};
  const output = result.ok ? showStroke(strokeOf(asText(was), asText(value))) : result.output;
  return { ...result, output, changes: [] };
}

function ToolCall({ result, part }: { result: Result; part: string }) {
  const { by, ok, effect, args, output, changes } = result;
  return (
    <details class={`call ${ok ? '' : 'error'}`}>
      <summary>
        <code>{showCall(result)}</code>
        {by === 'user' && <span class="tag">{part}</span>}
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
