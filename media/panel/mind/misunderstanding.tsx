import { useEffect } from 'preact/hooks';
import { type Episode, eventsOf } from '../../../src/events/run';
import {
  type Misalignment,
  misalignmentOf,
  showParting,
  showReason,
} from '../../../src/metrics/mind/misalignment';
import { Action, TurnLink } from '../controls';
import { labelOf } from '../episode/verdict';
import { PromptLine } from '../loop/causes';
import { usePage } from '../page';
import { Problem, useStep } from './asking';

/** Where the two sides parted. A failure is looked into as soon as it is opened. */
export function Misunderstanding({ episode, failed }: { episode: Episode; failed: boolean }) {
  const { id, events } = episode;
  const { state, send, inEditor } = usePage();
  const request = { type: 'explain', episode: id } as const;
  const step = useStep(request);
  const found = misalignmentOf(events);
  const { model } = eventsOf(events, 'explained').at(-1) ?? {};
  const canAsk = inEditor && !model && !state.live;
  // The stand-in's words say nothing of the prompt, so they are not worth a call.
  const isDue = canAsk && failed && !state.run.header.offline;
  useEffect(() => {
    if (isDue) send({ type: 'explain', episode: id, unasked: true });
  }, [isDue, id, send]);
  return (
    <>
      {found && <Found found={found} episode={episode} />}
      {model && !found?.model && (
        <p class="quiet">
          {model} found no {found ? 'other ' : ''}misunderstanding between the two sides.
        </p>
      )}
      {canAsk && step?.is === 'busy' && (
        <p class="quiet" aria-busy="true">
          Looking for a misunderstanding…
        </p>
      )}
      {canAsk && step?.is !== 'busy' && step?.is !== 'failed' && (
        <p>
          <Action sends={request} title="One call to the reader">
            Look for a misunderstanding
          </Action>
        </p>
      )}
      {canAsk && <Problem step={step} again={request} />}
    </>
  );
}

function Found({ found, episode }: { found: Misalignment; episode: Episode }) {
  const { events } = episode;
  const { event, customer, agent, prompt } = found;
  return (
    <section class="findings misunderstanding" aria-label="Misunderstanding">
      <h2>Misunderstanding</h2>
      <p>
        {showParting(found)} <span class="quiet">{showReason(found)}</span>{' '}
        <TurnLink event={event} />
      </p>
      <dl>
        {[customer, agent].map(
          (view) =>
            view && (
              <>
                <dt>{labelOf(events[view.event], episode)}</dt>
                <dd>
                  <TurnLink event={view.event}>“{view.quote}”</TurnLink>
                </dd>
              </>
            ),
        )}
        {prompt && (
          <>
            <dt>Prompt</dt>
            <dd>
              {prompt.missing && 'The prompt does not say:'}
              <PromptLine {...prompt} />
            </dd>
          </>
        )}
      </dl>
    </section>
  );
}
