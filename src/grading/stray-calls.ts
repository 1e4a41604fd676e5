import { same } from '../data/diff';
import type { EpisodeEvent, Result } from '../events/events';
import { eventsOf } from '../events/run';
import { checkGoal, type Standard } from '../metrics/goal';
import { applyChanges } from '../world/state';

/** The customer's writes that the reference solution lacks, if the goal is met without them. */
export async function strayCalls(
  standard: Standard,
  events: readonly EpisodeEvent[],
  signal: AbortSignal,
): Promise<Result[]> {
  const results = eventsOf(events, 'result');
  const expected = standard.reference.results.filter(({ by }) => by === 'user');
  const stray = results.filter(({ by, tool, args, changes }) => {
    if (by !== 'user' || changes.length === 0) return false;
    const at = expected.findIndex((one) => one.tool === tool && same(one.args, args));
    if (at >= 0) expected.splice(at, 1);
    return at < 0;
  });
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
