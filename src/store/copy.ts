import type { RunEvent } from '../events/events';
import type { StoredOverruling } from '../metrics/ledger';
import type { RunWriter } from './run-writer';
import type { StoredRun } from './stored-run';

/** Copies a sweep's whole episodes, with their earlier tries, which hold what was spent on them, and the user's verdicts. */
export async function copyEpisodes(
  from: StoredRun,
  to: RunWriter,
  wanted: (id: string) => boolean,
): Promise<void> {
  let events: RunEvent[] = [];
  const overrulings = new Map<string, StoredOverruling>();
  const { entries } = (await from.read()).ledger;
  for await (const { event } of from.lines()) {
    // A try with a damaged line is not whole.
    if (!event) events = [];
    if (!event || !('episode' in event)) continue;
    if (!wanted(event.episode) || entries.get(event.episode)?.lost) continue;
    if (event.type === 'started') {
      events = [];
      overrulings.delete(event.episode);
    }
    if (event.type === 'overruling') overrulings.set(event.episode, event);
    else events.push(event);
    if (event.type === 'checked' && events[0]?.type === 'started') to.write(events);
  }
  for (const [id, overruling] of overrulings) to.overrule(await from.episode(id), overruling);
}
