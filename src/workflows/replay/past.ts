import { same } from '../../base/data/diff';
import { showPath, valueAt } from '../../base/data/json';
import { SetupError } from '../../base/text/setup-error';
import type { EpisodeEvent } from '../../events/events';
import { type Episode, eventsOf, numbersOf } from '../../events/run';
import type { Past } from '../../runner/plan';
import { after, type World } from '../../world/world';

/** The index among the events of message `number`. A result stands for the message that asked for it. */
export function indexOfMessage({ id, events }: Episode, number: number): number {
  const numbers = [...numbersOf(events)];
  const end = (numbers.at(-1)?.[1] ?? -1) + 1;
  if (number > end)
    throw new SetupError(
      `The episode ${id} has no message ${number}. Give a number from 0 to ${end}.`,
    );
  if (number === end) return events.length;
  return (
    numbers.findLast(([index, own]) => own <= number && events[index]?.type === 'message')?.[0] ?? 0
  );
}

/** The conversation before the event at `index`, and the world that its calls made of `start`. */
export function pastOf(
  { events }: Episode,
  index: number,
  start: World,
  sameModels: boolean,
): Past {
  const kept = events.slice(0, index).flatMap((event) => keep(event, sameModels));
  const malformed = eventsOf(kept, 'message').flatMap(({ calls }) =>
    calls.flatMap((call) => (call.malformed === undefined ? [] : call.id)),
  );
  let world = start;
  for (const result of eventsOf(kept, 'result')) {
    const { state } = world;
    const moved = result.changes.find(({ path, was }) => !same(valueAt(state, path), was));
    if (moved)
      throw new SetupError(
        `The task's ${showPath(moved.path)} is not what it was when ${result.tool} changed it, so that call cannot be kept. Go on from an earlier message, or run the task again.`,
      );
    if (!malformed.includes(result.id)) world = after(world, result);
  }
  return { events: kept, world };
}

/** What was paid for then is not counted again, and a model's raw messages go only to that model. */
function keep(event: EpisodeEvent, sameModels: boolean): EpisodeEvent[] {
  if (event.type === 'result') return [event];
  if (event.type === 'injected') return [{ ...event, usage: undefined }];
  if (event.type !== 'message') return [];
  const { usage: _usage, index: _index, raw, ...message } = event;
  return [{ ...message, ...(sameModels && raw !== undefined && { raw }) }];
}
