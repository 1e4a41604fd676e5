import { SetupError } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import { type Comparison, compareRuns, passRateChange } from '../../metrics/compare/comparison';
import { type Compared, sharedBy, suiteChanges } from '../../metrics/compare/differences';
import { divergenceOf } from '../../metrics/compare/divergence';
import type { Both } from '../../metrics/compare/pairs';
import { describeAgent } from '../../models/endpoints';
import { StoredRuns } from '../../store/runs';
import { sidesOf, sinceBaseline } from './sides';

const MAX_DIVERGENCES = 20;

export type Change = NonNullable<Awaited<ReturnType<typeof changeOf>>>;

export interface CompareRequest extends Partial<Both<string>> {
  /** It has its conversations read, as the first of the changed tasks do. */
  task?: string;
}

export async function compare(
  dir: string,
  { task, ...named }: CompareRequest,
  runs = new StoredRuns(),
): Promise<Comparison> {
  const sides = await sidesOf(dir, named, runs);
  const comparison = compareRuns(sides);
  for (const [at, changed] of comparison.changed.entries()) {
    if (at >= MAX_DIVERGENCES && changed.task !== task) continue;
    const { before, after } = changed.episodes;
    const eventsOn = (side: keyof typeof sides, { run, id }: typeof before) =>
      sides[side].files.get(run)?.episode(id) ?? [];
    changed.parting = divergenceOf({
      before: await eventsOn('before', before),
      after: await eventsOn('after', after),
    });
  }
  const changed = comparison.changed.map(({ task }) => task);
  if (task !== undefined && !changed.includes(task))
    throw new SetupError(
      `"${task}" is no task that changed. ${changed.length > 0 ? suggestion(task, changed) : 'None did.'}`,
    );
  return comparison;
}

/** What the last edit did, in brief. Nothing if there was no edit, and no run is pinned. */
export async function changeOf(dir: string, runs: StoredRuns) {
  const sides = await sinceBaseline(dir, runs);
  const agentOf = ({ header }: Compared) => describeAgent(header.models);
  return (
    sides && {
      ...passRateChange(sharedBy(sides).pairs),
      edited: [
        ...suiteChanges(sides).map(({ part }) => part),
        ...(agentOf(sides.before) === agentOf(sides.after) ? [] : ['model']),
      ],
      pinned: sides.before.pinned,
    }
  );
}
