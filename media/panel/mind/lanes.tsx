import type { ComponentChild } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Episode } from '../../../src/events/run';
import { beliefsOf } from '../../../src/metrics/mind/beliefs';
import { misalignmentOf, showMisalignment } from '../../../src/metrics/mind/misalignment';
import { goToEvent } from '../anchors';
import type { Page } from '../state';
import { Lane } from './lane';
import './mind.css';

/** What the conversation needs to show beliefs: a heading, and for each action its lane and any mark. */
export function useLanes(episode: Episode, running: boolean, { state, send, choose }: Page) {
  const { id, events } = episode;
  const { weights } = state.run.header;
  const hidden = state.hideLanes ?? false;
  // The list of events grows in place, so its length is what tells of a change.
  const { length } = events;
  const beliefs = useMemo(
    () =>
      new Map(
        beliefsOf(hidden ? [] : events.slice(0, length), weights).map((one) => [
          one.action.event,
          one,
        ]),
      ),
    [events, length, weights, hidden],
  );
  const corrections = new Map(
    state.corrections
      ?.filter((one) => one.episode === id)
      .map(({ action, labels }) => [action, labels]),
  );
  const astray = running
    ? undefined
    : misalignmentOf(
        events,
        new Map([...corrections].map(([action, { aligned }]) => [action, aligned])),
      );
  const heading = (
    <div class="minds">
      <label>
        <input type="checkbox" checked={!hidden} onChange={() => choose({ hideLanes: !hidden })} />{' '}
        What each side probably believed
      </label>
      {!hidden && (
        <span class="quiet">
          {' '}
          · team goal, partner intent, self-reasoning (the least certain), alignment
        </span>
      )}
      {astray && (
        <p class="ungraded">
          <button
            type="button"
            class="link"
            title="Show the turn"
            onClick={() => goToEvent(astray.event)}
          >
            {showMisalignment(astray)}
          </button>
        </p>
      )}
    </div>
  );
  const laneAt = (action: number): ComponentChild => {
    const own = beliefs.get(action);
    return (
      own && (
        <Lane
          beliefs={own}
          corrected={corrections.get(action) ?? {}}
          correct={(labels) => send({ type: 'correct', episode: id, action, labels })}
        />
      )
    );
  };
  return { heading, laneAt, astrayAt: astray?.event };
}
