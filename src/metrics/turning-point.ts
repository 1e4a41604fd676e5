import type { EpisodeEvent } from '../events/events';
import { eventsOf, isTurn } from '../events/run';
import type { Graded } from './verdict';

/**
 * The index of the event at which a failed episode went wrong, as far as its grading tells. A missing
 * call or word has none of its own, so there the reader's word counts, or else the order of the turns.
 */
export function turningPointOf(
  events: readonly EpisodeEvent[],
  { violations, checks }: Graded,
): number {
  const certain = [
    ...violations.map(({ evidence }) => evidence.act),
    ...checks.flatMap(({ holds, event }) => (holds === false ? (event ?? []) : [])),
  ];
  if (certain.length > 0) return Math.min(...certain);
  const read = eventsOf(events, 'reading').find(({ question }) => question === 'fault');
  return (read?.answer === 'agent' ? read.event : undefined) ?? answerAfterCalls(events);
}

/** The answer with which the agent stopped acting. What follows is mostly a customer who presses, and a goodbye. */
export function answerAfterCalls(events: readonly EpisodeEvent[]): number {
  const lastCall = events.findLastIndex(({ type }) => type === 'result');
  const answer = events.findIndex((event, at) => at > lastCall && isTurn(event));
  return answer < 0 ? events.length : answer;
}
