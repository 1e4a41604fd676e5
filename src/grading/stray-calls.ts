import { pairUp } from '../base/data/pairing';
import type { EpisodeEvent, Result } from '../events/events';
import { eventsOf } from '../events/run';
import { applyChanges } from '../world/state';
import { argumentGap, sameTool } from './expectations/end-state';
import { checkGoal, type Standard } from './expectations/goal';

/** The customer's writes that the reference solution lacks, if the goal is met without them. */
export async function strayCalls(
  standard: Standard,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Result[]> {
  const writes = eventsOf(events, 'result').filter(
    ({ by, changes }) => by === 'user' && changes.length > 0,
  );
  const { missing: stray } = pairUp(
    writes,
    standard.reference.results,
    (made, wanted) => sameTool(wanted, made) && argumentGap(standard, wanted, made).length === 0,
  );
  // tau2-bench's own rules know no such excuse.
  if (stray.length === 0 || standard.task.expect.basis) return [];
  const rest = events.filter((event) => !stray.includes(event as Result));
  try {
    const state = eventsOf(rest, 'result').reduce(
      (before, { changes }) => applyChanges(before, changes),
      standard.start.state,
    );
    const checks = await checkGoal(standard, rest, state, signal);
    return checks.some(({ holds }) => holds === false) ? [] : stray;
  } catch (thrown) {
    // A later change built on one of them.
    if (thrown instanceof RangeError) return [];
    throw thrown;
  }
}
