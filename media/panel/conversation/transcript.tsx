import { Fragment } from 'preact';
import { asText, showPath } from '../../../src/base/data/json';
import { excerpt } from '../../../src/base/text/wording';
import type { EpisodeEvent, Injected, Result } from '../../../src/events/events';
import { type Episode, numbersOf } from '../../../src/events/run';
import { agentAt } from '../../../src/events/team';
import { showCall, showSide } from '../../../src/grading/explain';
import { gradingOf } from '../../../src/grading/stored';
import { canvasesOf, partOf, speakerOf } from '../../../src/metrics/mind/actions';
import { misalignmentOf } from '../../../src/metrics/mind/misalignment';
import { anchor, Fold } from '../controls';
import type { Fault } from '../episode/faults';
import { TurnActions } from '../loop/next-step';
import { showStroke, strokeOf } from '../map/stroke';
import { useLanes } from '../mind/lanes';
import { usePage } from '../page';
import { Tags } from '../status';
import { ReadingNotes } from './readings';
import { Speaker, Speech, Spoken } from './speech';

const SOURCES: Record<Injected['source'], string> = {
  persona: 'Persona injected from here on',
  model: 'Context injected, inferred by a model',
  rules: 'Context injected, inferred by rules',
};

interface Props {
  episode: Episode;
  /** Who took part, and how. */
  about: string;
  faults: readonly Fault[];
  running: boolean;
}

export function Transcript({ episode, about, faults, running }: Props) {
  const { events, started } = episode;
  const draft = usePage().state.drafts.get(episode.id);
  const numbers = numbersOf(events);
  const { toggle, legend, laneAt } = useLanes(episode);
  const astrayAt = running ? undefined : misalignmentOf(events)?.event;
  // A reading of the conversation as a whole goes at its end.
  const end = events.findIndex(({ type }) => type === 'ended');
  const readings = running ? [] : gradingOf(events).readings;
  return (
    <div class="conversation">
      <div class="row">
        <h2>Conversation</h2>
        {toggle}
      </div>
      <p class="quiet about">{about}</p>
      {legend}
      <ol class="transcript" aria-label="Conversation">
        {events.map((event, index) => {
          const before = events[index - 1];
          // A message with no words is shown by its first call.
          const opens = event.type === 'result' && before?.type === 'message' && !before.said;
          const message = opens ? before : event;
          const number = numbers.get(opens ? index - 1 : index);
          const isTold = event.type === 'ended' && event.detail === faults[0]?.sentence;
          const content = !isTold && contentOf(event, `${episode.id} ${index}`, episode, number);
          const own = faults.filter((fault) => fault.event === index);
          const lane = laneAt(index);
          const classes = [
            'turn',
            'by' in event && event.by,
            own.length > 0 && (own.some(({ fails }) => fails) ? 'blamed' : 'doubted'),
          ];
          return (
            <Fragment key={anchor(index)}>
              {index > 1 && index - 1 === started.kept && (
                <li class="parting">Played anew from here</li>
              )}
              {content && index === astrayAt && (
                <li class="parting ungraded">The misunderstanding starts here</li>
              )}
              {content && (
                <li id={anchor(index)} tabIndex={-1} class={classes.filter(Boolean).join(' ')}>
                  <div>
                    {opens && (
                      <Speaker
                        speaker={speakerOf(event.by, started.board, event.agent)}
                        number={number}
                      />
                    )}
                    {content}
                    {own.map((fault) => (
                      <p key={fault.sentence} class={`flag ${fault.fails ? 'failed' : 'ungraded'}`}>
                        {fault.fails && fault === faults[0]
                          ? 'This decided the verdict.'
                          : fault.sentence}
                      </p>
                    ))}
                    {message.type === 'message' && !message.greeting && (
                      <TurnActions episode={episode} by={message.by} from={number} />
                    )}
                  </div>
                  {lane}
                </li>
              )}
              <ReadingNotes
                readings={readings.filter(({ event = end }) => event === index)}
                events={events}
              />
            </Fragment>
          );
        })}
        {running && draft?.text && (
          <li class={`turn ${draft.by}`} aria-busy="true">
            <Speech speaker={speakerOf(draft.by, started.board, agentAt(events))}>
              <p>{draft.text}</p>
            </Speech>
          </li>
        )}
      </ol>
    </div>
  );
}

function contentOf(event: EpisodeEvent, name: string, { started }: Episode, number?: number) {
  const { voice, yardstick, board } = started;
  switch (event.type) {
    case 'message': {
      const who = { speaker: speakerOf(event.by, board, event.agent), number };
      const silent = event.by === 'agent' && event.calls.length === 0;
      if (!event.said && !silent) return null;
      if (event.said && voice)
        return <Spoken message={event} critical={yardstick?.critical ?? []} {...who} />;
      return (
        <Speech {...who}>
          {event.said ? <p>{event.said}</p> : <p class="quiet">The agent said nothing.</p>}
        </Speech>
      );
    }
    case 'injected': {
      const facts = excerpt(event.text.split('\n- ').slice(1).join(' · '), 160);
      return (
        <Fold name={name} class="injected quiet" summary={`${SOURCES[event.source]}: ${facts}`}>
          <pre>{event.text}</pre>
        </Fold>
      );
    }
    case 'result':
      if (event.ok && event.handsTo)
        return (
          <p class="handoff">
            Hands off to <span class="speaker">{event.handsTo}</span>
          </p>
        );
      return (
        <ToolCall
          name={name}
          result={board ? withStroke(event) : event}
          part={partOf(event.by, board)}
        />
      );
    case 'discarded':
      return (
        <Fold
          name={name}
          class="quiet"
          summary={`A reply of the customer was discarded. ${event.reason}`}
        >
          <pre>{event.text}</pre>
        </Fold>
      );
    case 'ended':
      return <p class="quiet">{event.detail}</p>;
    default:
      return null;
  }
}

/** A canvas is thousands of characters, and the map shows it better. */
function withStroke(result: Result): Result {
  const [before = '', after = ''] = canvasesOf(result) ?? [];
  const output = result.ok ? showStroke(strokeOf(before, after)) : result.output;
  return { ...result, output, changes: [] };
}

function ToolCall({ name, result, part }: { name: string; result: Result; part: string }) {
  const { by, ok, effect, args, output, changes } = result;
  const summary = (
    <>
      <code>{showCall(result)}</code>{' '}
      <Tags of={[by === 'user' && part, effect !== 'read' && effect]} />
      <samp
        class={ok ? 'quiet' : 'failed'}
      >{`${ok ? '' : 'Error: '}${excerpt(asText(output), 120)}`}</samp>
      {changes.slice(0, 4).map(({ path, was, value }) => (
        <samp key={showPath(path)}>
          {showPath(path)}: {showSide(was)} → {showSide(value)}
        </samp>
      ))}
      {changes.length > 4 && <samp>and {changes.length - 4} more</samp>}
    </>
  );
  return (
    <Fold name={name} class="call" summary={summary}>
      <pre>{JSON.stringify({ args, [ok ? 'result' : 'error']: output, changes }, null, 2)}</pre>
    </Fold>
  );
}
