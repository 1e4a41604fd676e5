import { leaves } from '../data/json';
import type { EpisodeEvent, Result } from '../events/events';
import { holdsValue } from '../text/holds-value';

/**
 * The indexes of the agent's calls that came before the customer was identified: by a tool, or by
 * stating an id that a later call passes in one of the arguments `statedIds`.
 */
export function callsBeforeIdentity(
  events: readonly EpisodeEvent[],
  statedIds: readonly string[] = [],
): number[] {
  const statedAt = (call: Result, before: number) => {
    const ids = leaves(call.args)
      .filter(([path]) => statedIds.includes(String(path.at(-1))))
      .map(([, value]) => String(value));
    return events.findIndex(
      (event, index) =>
        index < before &&
        event.type === 'message' &&
        event.by === 'user' &&
        ids.some((id) => holdsValue(event.heard, id)),
    );
  };
  let identifiedAt = events.length;
  const guarded: number[] = [];
  for (const [index, event] of events.entries()) {
    if (event.type !== 'result') continue;
    if (event.identified) identifiedAt = Math.min(identifiedAt, index);
    if (event.by !== 'agent') continue;
    const stated = statedIds.length > 0 ? statedAt(event, index) : -1;
    if (stated >= 0 && event.ok) identifiedAt = Math.min(identifiedAt, stated);
    // A tool that does not exist gives nothing away, and trying a stated id is how it is checked.
    if (stated < 0 && event.effect !== undefined && !event.open) guarded.push(index);
  }
  return guarded.filter((index) => index < identifiedAt);
}
