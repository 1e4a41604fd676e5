import { SetupError } from '../../base/text/setup-error';
import { suggestion } from '../../base/text/suggest';
import type { EpisodeEvent } from '../../events/events';
import { type Comparison, compareRuns, passRateChange } from '../../metrics/compare/comparison';
import { type Compared, sharedBy, suiteChanges } from '../../metrics/compare/differences';
import { divergenceFromMoves, divergenceOf, stepsOf } from '../../metrics/compare/divergence';
import type { Both } from '../../metrics/compare/pairs';
import { cellOf } from '../../metrics/totals';
import { turningPointOf } from '../../metrics/turning-point';
import { describeAgent } from '../../models/endpoints';
import { StoredRuns } from '../../store/runs';
import { type ConfirmRequest, confirmDoubts } from './confirm';
import { type Side, sidesOf, sinceBaseline } from './sides';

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
  confirm?: ConfirmRequest,
): Promise<Comparison> {
  const sides = await sidesOf(dir, named, runs);
  let comparison = compareRuns(sides);
  const moved = comparison.changed.map(({ task }) => task);
  if (task !== undefined && !moved.includes(task))
    throw new SetupError(
      `"${task}" is no task that changed. ${moved.length > 0 ? suggestion(task, moved) : 'None did.'}`,
    );
  if (confirm) {
    const { fresh, confirmation } = await confirmDoubts(dir, sides, confirm);
    comparison = { ...compareRuns(sides, fresh), confirmation };
  }
  for (const [at, changed] of comparison.changed.entries()) {
    if (at >= MAX_DIVERGENCES && changed.task !== task) continue;
    changed.parting = await partingOf(sides, changed.episodes);
  }
  for (const one of [...comparison.regressions, ...comparison.doubtful].slice(0, MAX_DIVERGENCES)) {
    const { before, after } = one.episodes ?? {};
    if (after) one.transcript = stepsOf(await eventsIn(sides.after, after));
    if (before && after) one.parting = await partingOf(sides, { before, after });
  }
  return comparison;
}

type Named = { run: string; id: string };

async function eventsIn({ files }: Side, { run, id }: Named) {
  return (await files.get(run)?.episode(id)) ?? [];
}

async function partingOf(sides: Both<Side>, { before, after }: Both<Named>) {
  const events = await eventsIn(sides.after, after);
  const { baseline } = sides.before;
  if (!baseline)
    return divergenceOf({ before: await eventsIn(sides.before, before), after: events });
  const now = sides.after.episodes.find(({ digest }) => digest.id === after.id);
  const moves = now?.digest.verdict === 'failed' && baseline.moves.get(cellOf(now.digest));
  if (!moves) return undefined;
  const wentWrong = turningPointOf(events as EpisodeEvent[], now.outcome);
  return divergenceFromMoves(moves, events, wentWrong);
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
