import { listOf } from '../../base/text/wording';
import { mentions } from '../../base/words/mentions';
import type { Check, EpisodeEvent } from '../../events/events';
import type { Conduct } from '../../suite/suite';
import { checkOf } from './call-checks';

export function checkSays(
  { says }: Conduct,
  events: readonly EpisodeEvent[],
  holds = mentions,
): Check[] {
  return says.map((values, index) => {
    const { phrase, event } = findSaid(values, events, holds);
    const failure = event < 0 && { detail: `The agent never said ${phrase}.` };
    return checkOf(`says.${index}`, `The agent says ${phrase}`, failure);
  });
}

export function checkNeverSays({ neverSays }: Conduct, events: readonly EpisodeEvent[]): Check[] {
  return neverSays.map((values, index) => {
    const { phrase, event } = findSaid(values, events);
    const failure = event >= 0 && { detail: `The agent said ${phrase}.`, event };
    return checkOf(`never_says.${index}`, `The agent never says ${phrase}`, failure);
  });
}

/** The agent's first message with one of the values, and the values as a phrase. */
function findSaid(values: readonly string[], events: readonly EpisodeEvent[], holds = mentions) {
  const quoted = values.map((value) => `"${value}"`);
  const event = events.findIndex(
    (one) =>
      one.type === 'message' &&
      one.by === 'agent' &&
      values.some((value) => holds(one.said, value)),
  );
  return { phrase: listOf(quoted, 'or'), event };
}
