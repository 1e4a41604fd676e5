import type { ComponentChild } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Episode } from '../../../src/events/run';
import { beliefsOf } from '../../../src/metrics/mind/beliefs';
import { misalignmentOf, showMisalignment } from '../../../src/metrics/mind/misalignment';
import { TurnLink } from '../controls';
import { useOpen, usePage } from '../page';
import { Lane } from './lane';
import './mind.css';

/** What the conversation needs to show beliefs: a switch, a legend, and for each action its lane and any mark. */
export function useLanes(episode: Episode, running: boolean) {
  const { state, send } = usePage();
  const [isOpen, setOpen] = useOpen('lanes');
  const { id, events } = episode;
  const { weights } = state.run.header;
  // The list of events grows in place, so its length is what tells of a change.
  const { length } = events;
  const beliefs = useMemo(
    () =>
      new Map(
        beliefsOf(isOpen ? events.slice(0, length) : [], weights).map((one) => [
          one.action.event,
          one,
        ]),
      ),
    [events, length, weights, isOpen],
  );
  const corrections = new Map(
    state.corrections
      ?.filter((one) => one.episode === id)
      .map(({ action, labels }) => [action, labels]),
  );
  const astray =
    running || !isOpen
      ? undefined
      : misalignmentOf(
          events,
          new Map([...corrections].map(([action, { aligned }]) => [action, aligned])),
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
      <p class="quiet">
        Each lane gives the team goal, the partner's intent, self-reasoning (the least certain) and
        alignment.
      </p>
      {astray && (
        <p>
          {showMisalignment(astray)} <TurnLink event={astray.event} />
        </p>
      )}
    </div>
  );
  const laneAt = (action: number): ComponentChild => {
    const own = beliefs.get(action);
    return (
      own && (
        <Lane
          name={`lane ${id} ${action}`}
          beliefs={own}
          corrected={corrections.get(action) ?? {}}
          correct={(labels) => send({ type: 'correct', episode: id, action, labels })}
        />
      )
    );
  };
  return { toggle, legend, laneAt, astrayAt: astray?.event };
}
