import type { ComponentChild } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { Episode } from '../../../src/events/run';
import { actionsOf } from '../../../src/metrics/mind/actions';
import { accountsOf, isPredicted } from '../../../src/metrics/mind/beliefs';
import { Action } from '../controls';
import { useOpen, usePage } from '../page';
import { Problem, useStep } from './asking';
import { Lane } from './lane';
import './mind.css';

/** What the conversation needs to show beliefs: a switch, a legend, and for each action its lane. */
export function useLanes(episode: Episode) {
  const { state, send } = usePage();
  const [isOpen, setOpen] = useOpen('lanes');
  const { id, events } = episode;
  const { weights } = state.run.header;
  // The list of events grows in place, so its length is what tells of a change.
  const { length } = events;
  const { accounts, actions } = useMemo(() => {
    const shown = isOpen ? events.slice(0, length) : [];
    const actions = new Set(actionsOf(shown).map(({ event }) => event));
    return { accounts: accountsOf(shown, weights), actions };
  }, [events, length, weights, isOpen]);
  const corrections = new Map(
    state.corrections
      ?.filter((one) => one.episode === id)
      .map(({ action, labels }) => [action, labels]),
  );
  const toggle = (
    <label class="quiet">
      <input
        type="checkbox"
        checked={isOpen}
        onChange={({ currentTarget }) => setOpen(currentTarget.checked)}
      />{' '}
      What each side probably believed
    </label>
  );
  const legend = isOpen && (
    <div class="minds">
      {accounts.size > 0 && (
        <p class="quiet">
          Each lane gives the team goal, the partner's intent, self-reasoning (the least certain)
          and alignment.
        </p>
      )}
      {!isPredicted(events) && <Offer episode={id} hasOthers={accounts.size > 0} />}
    </div>
  );
  const laneAt = (action: number): ComponentChild =>
    actions.has(action) && (
      <Lane
        name={`lane ${id} ${action}`}
        accounts={accounts.get(action) ?? []}
        corrected={corrections.get(action) ?? {}}
        correct={(labels) => send({ type: 'correct', episode: id, action, labels })}
      />
    );
  return { toggle, legend, laneAt };
}

/** A model's predictions cost a call for each action, so their price comes first. */
function Offer({ episode, hasOthers }: { episode: string; hasOthers: boolean }) {
  const { state, send, inEditor } = usePage();
  const request = { type: 'price-lanes', episode } as const;
  const step = useStep(request);
  const canAsk = inEditor && !state.live;
  useEffect(() => {
    if (canAsk) send({ type: 'price-lanes', episode, unasked: hasOthers });
  }, [canAsk, episode, hasOthers, send]);
  if (!canAsk)
    return hasOthers ? null : (
      <p class="quiet">
        {inEditor
          ? 'They can be predicted once the run has ended.'
          : 'No model has predicted them. "rehearse explain" can ask one.'}
      </p>
    );
  if (step?.is === 'busy')
    return (
      <p class="quiet" aria-busy="true">
        Working…
      </p>
    );
  if (step?.is !== 'priced') return <Problem step={step} again={request} />;
  return (
    <p>
      {step.price}{' '}
      <Action look="secondary" sends={{ type: 'predict', episode }}>
        Predict
      </Action>
    </p>
  );
}
