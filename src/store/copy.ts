import type { RunEvent } from '../events/events';
import type { RunWriter } from './run-writer';
import type { StoredRun } from './stored-run';

/** Copies a sweep's whole episodes, with their earlier tries, which hold what was spent on them. */
export async function copyEpisodes(
  from: StoredRun,
  to: RunWriter,
  wanted: (id: string) => boolean,
): Promise<void> {
  let events: RunEvent[] = [];
  for await (const { event } of from.events()) {
    if (!('episode' in event) || !wanted(event.episode)) continue;
    if (event.type === 'started') events = [];
    events.push(event);
    if (event.type === 'checked') to.write(events);
  }
}
