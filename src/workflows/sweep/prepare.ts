import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import {
  cellsOf,
  conditionsIn,
  idOf,
  isInShard,
  type Matrix,
  type Shard,
  sizeOf,
} from '../../events/matrix';
import { isWhole } from '../../grading/decide';
import { showKeptClock } from '../../metrics/caveats';
import type { StoredBudget } from '../../metrics/ledger';
import type { Summary } from '../../metrics/summary';
import type { Access } from '../../models/access';
import { describeModel, OFFLINE, type Overrides, ROLES, type Role } from '../../models/endpoints';
import { aboutOf, newHeader } from '../../runner/header';
import { checkBudget, modelsFor } from '../../runner/models';
import { conditionOf, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import { runFile } from '../../store/paths';
import { ReplyCache } from '../../store/reply-cache';
import { listHeaders, listRuns } from '../../store/runs';
import { claimedHeaderOf, StoredRun } from '../../store/stored-run';
import type { Selection } from '../../suite/selection';
import type { LoadedSuite } from '../../suite/suite';
import {
  differenceOf,
  isSweep,
  matrixOf,
  movedServer,
  type SweepHeader,
  staleIn,
  workKeys,
} from './matrix';

export interface SweepRequest {
  /** What it leaves open comes from the sweep that is resumed, and then from the suite's `sweep`. */
  selection: Selection;
  seed?: number;
  shard?: Shard;
  /** A stored sweep's id, or true for the newest. */
  resume?: string | boolean;
  /** False asks the models afresh, and so does each later sitting. */
  cache?: boolean;
  maxCalls?: number;
  maxCost?: number;
  concurrency?: number;
}

export interface ToPlay {
  id: string;
  planned: PlannedEpisode;
  /** The roles that are not answered from the cache. */
  afresh: readonly Role[];
}

export type Sweep = Awaited<ReturnType<typeof prepareSweep>>;

/** Settles a sweep to the last episode, before anything has been spent or stored. */
export async function prepareSweep(
  loaded: LoadedSuite,
  request: SweepRequest,
  { overrides, signal }: Pick<Access, 'overrides' | 'signal'>,
) {
  const { resume } = request;
  const runs = await listHeaders(loaded.dir);
  const past = runs.filter(isSweep);
  const resumed = resume ? toResume(past, request, overrides) : undefined;
  if (resume) await demandNoneHidden(loaded.dir, resume, resumed);
  const shard = request.shard ?? resumed?.sweep.shard;
  const selection = { ...resumed?.sweep.selection, ...definedIn(request.selection) };
  const { max_calls, max_cost, concurrency, ...axes } = loaded.suite?.config.sweep ?? {};
  const clockSources = resumed ? [resumed] : request.cache === false ? [] : past;
  // With `{{now}}` in the prompt, a time other than an earlier sweep's would make every request new.
  const { fingerprint, playFingerprint: play } = loaded.suite ?? {};
  const ofSameSuite = clockSources.find(
    ({ sweep }) =>
      sweep.suite === fingerprint || (sweep.play ?? sweep.suite) === (play ?? fingerprint),
  );
  const keptClock = ofSameSuite?.sweep.clock;
  const clock = new Date(keptClock ?? Date.now());
  const plan = await planRun(loaded, { ...axes, ...selection }, signal, clock);
  const goesByKept = keptClock && plan.scenarios.some(({ statedNow }) => !statedNow);

  const matrix = matrixOf(plan, shard);
  const seed = request.seed ?? resumed?.seed ?? 0;
  const about = aboutOf(plan, modelsFor(plan, overrides), seed, overrides);
  const fresh: SweepHeader = {
    ...newHeader({ ...about, episodes: sizeOf(cellsOf(matrix), shard) }),
    sweep: {
      ...matrix,
      clock: clock.toISOString(),
      play,
      selection,
      ...(goesByKept && { keptClock: true }),
    },
  };
  const earlier = resumed && (await resumeFrom(loaded.dir, resumed, fresh));
  const { kept, inPlace } = earlier ?? {};

  const { maxCalls = earlier?.limits?.maxCalls, maxCost = earlier?.limits?.maxCost } = request;
  const afresh = request.cache === false || earlier?.limits?.afresh || undefined;
  const asked = { maxCalls, maxCost, afresh, concurrency: request.concurrency };
  asked.concurrency ??= earlier?.limits?.concurrency;
  const limits: StoredBudget | undefined = Object.values(asked).some((one) => one !== undefined)
    ? { type: 'budget', ...asked }
    : undefined;
  const keepsLimits = maxCalls !== request.maxCalls || maxCost !== request.maxCost;
  const { prices } = about;
  const budget = { maxCalls: maxCalls ?? max_calls, maxCost: maxCost ?? max_cost, prices };
  checkBudget(budget, fresh.models, plan);
  return {
    plan,
    /** The stored runs, newest first. */
    past: runs,
    header:
      resumed && inPlace ? resumed : { ...fresh, ...(kept?.size && { servers: resumed?.servers }) },
    cache: await ReplyCache.open(loaded.dir),
    /** Makes each episode only as it is needed. */
    *toPlay(): Iterable<ToPlay> {
      for (const planned of byTrial(plan, matrix)) {
        const id = idOf(conditionOf(planned));
        if (kept?.has(id)) continue;
        yield { id, planned, afresh: afresh ? ROLES : rolesAtFault(earlier?.summaries.get(id)) };
      }
    },
    /** The stored sweep that it goes on with: in its own file, or else by copying the episodes that still hold. */
    earlier,
    budget,
    /** The options that were asked for, and did not come from the suite. They are stored for the next sitting. */
    limits,
    concurrency: asked.concurrency ?? concurrency,
    notices: [
      resume && (earlier?.notice ?? 'There is no sweep to resume, so this is a new one.'),
      keepsLimits &&
        'It keeps the limits of the sweep before, counted afresh, where no new one is given.',
      afresh && resumed && 'It asks the models afresh, without the cache.',
      goesByKept && showKeptClock(keptClock),
    ].filter((notice) => typeof notice === 'string'),
  };
}

/** First trials come first, so a sweep that stops early has seen every cell, and not a few of them often. */
function* byTrial({ episodes }: Plan, matrix: Matrix): Generator<PlannedEpisode> {
  const planned = new Map(episodes.map((episode) => [idOf(conditionOf(episode)), episode]));
  const cells = cellsOf(matrix).map((cell) => planned.get(idOf(cell)));
  for (let trial = 0; trial < matrix.trials; trial++) {
    for (const [at, cell] of cells.entries()) {
      if (cell && trial < (cell.trials ?? 1) && isInShard(at * matrix.trials + trial, matrix.shard))
        yield { ...cell, trial, trials: 1 };
    }
  }
}

function definedIn(selection: Selection): Selection {
  return Object.fromEntries(Object.entries(selection).filter(([, value]) => value !== undefined));
}

/** The newest sweep of this shard that was asked for in the same way, or else just the newest. */
function toResume(
  past: readonly SweepHeader[],
  { resume, shard, selection, seed }: SweepRequest,
  { model, baseUrl }: Overrides,
): SweepHeader | undefined {
  if (resume !== true) return past.find(({ id }) => id === resume);
  const ofShard = past.filter(
    ({ sweep }) => sweep.shard?.index === shard?.index && sweep.shard?.of === shard?.of,
  );
  const asked = Object.entries(definedIn(selection)) as [keyof Selection, unknown][];
  const alike = ({ sweep, seed: ownSeed, flags, models: { agent = OFFLINE } }: SweepHeader) =>
    (seed === undefined || seed === ownSeed) &&
    (model === undefined || model === (agent === OFFLINE ? agent : agent.name)) &&
    (baseUrl === undefined || baseUrl === flags?.baseUrl) &&
    asked.every(([key, value]) => String(sweep.selection[key]) === String(value));
  return ofShard.find(alike) ?? ofShard[0];
}

/** A run that cannot be opened may be the sweep that is meant, and starting afresh would pay for it again. */
async function demandNoneHidden(
  dir: string,
  resume: string | true,
  resumed: SweepHeader | undefined,
): Promise<void> {
  for (const id of await listRuns(dir)) {
    const file = runFile(dir, id);
    const mayBeMeant = resume === true || resume === id;
    if (mayBeMeant && (await claimedHeaderOf(file))) await new StoredRun(file).header();
    if (id === resumed?.id) return;
  }
}

async function resumeFrom(dir: string, old: SweepHeader, now: SweepHeader) {
  const { agent = OFFLINE } = old.models;
  if (now.offline && !old.offline)
    throw new SetupError(`The sweep ${old.id} ran on ${describeModel(agent)}.`, {
      remedy: 'use-same-model',
    });
  const stored = new StoredRun(runFile(dir, old.id));
  const [oldKey, newKey] = [workKeys(old), workKeys(now)];
  const { ledger } = await stored.read();
  const moved = movedServer(old, now);
  // Another server may hold another model under the same name.
  const played = new Map(
    (moved ? [] : ledger.summary().episodes).map((summary) => [summary.outcome.id, summary]),
  );
  const summaries = new Map<string, Summary>();
  for (const condition of conditionsIn(cellsOf(now.sweep), now.sweep.shard)) {
    const id = idOf(condition);
    const summary = played.get(id);
    if (summary && oldKey(condition) === newKey(condition)) summaries.set(id, summary);
  }
  const kept = new Set([...summaries.values()].filter(isFinished).map(({ outcome }) => outcome.id));
  const difference =
    [moved, differenceOf(old, now)].filter(Boolean).join(' and ') || staleIn(old, now);
  const notice = difference
    ? `The sweep ${old.id} differs from this one in ${difference}. So this is a new run, which keeps ${kept.size} of its episodes.`
    : `Resuming ${old.id}, which has finished ${kept.size} of ${count(now.episodes, 'episode')}.`;
  return { stored, kept, inPlace: !difference, summaries, notice, limits: ledger.budget };
}

/** A violation fails an episode that was cut short, but it has still to be played to its end. */
function isFinished({ outcome: { verdict, ending, overruled }, unjudged }: Summary): boolean {
  if (overruled) return verdict !== 'ungraded';
  return verdict !== 'ungraded' && ending !== null && isWhole(ending.reason) && !unjudged;
}

/** The cache would only give back the reply that left the episode ungraded. */
function rolesAtFault(earlier: Summary | undefined): readonly Role[] {
  if (earlier?.outcome.overruled) return ROLES;
  const ending = earlier?.outcome.ending?.reason;
  return ending && isWhole(ending) && earlier?.outcome.verdict === 'ungraded' ? ['judge'] : [];
}
