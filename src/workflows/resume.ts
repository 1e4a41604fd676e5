import { fingerprint } from '../base/data/fingerprint';
import { secrets } from '../base/text/secrets';
import { SetupError } from '../base/text/setup-error';
import type { RunEvent } from '../events/events';
import type { RunSummary } from '../metrics/ledger';
import { digestsOf } from '../metrics/run-metrics';
import type { Digest } from '../metrics/summary';
import { leftToPlay } from '../metrics/unfinished';
import type { Access } from '../models/access';
import { headerOf, preambleOf } from '../runner/header';
import { modelsFor } from '../runner/models';
import { type Plan, planRun } from '../runner/plan';
import { type RunOptions, runPlan } from '../runner/run';
import { readResults } from '../store/results';
import { type OnEvent, RunWriter } from '../store/run-writer';
import { StoredRuns } from '../store/runs';
import type { StoredRun } from '../store/stored-run';
import type { LoadedSuite } from '../suite/suite';
import { playPlan } from './run';

export interface RestOptions extends Omit<RunOptions, 'emit'> {
  onEvent: OnEvent;
  /** Follows the header, with the episodes that are not played again. */
  onKept(digests: readonly Digest[]): void;
}

interface Rest {
  plan: Plan;
  /** The run that it goes into. Absent if the suite or a model has changed since, which makes it a new run. */
  into?: StoredRun;
}

/** The rest of a run that is no sweep, as the suite has those episodes today. */
export async function planRest(loaded: LoadedSuite, id: string, access: Access): Promise<Rest> {
  const runs = new StoredRuns();
  const stored = runs.open(loaded.dir, id);
  const run = await stored.summary();
  const { seed, startedAt } = run.header;
  const planOf = async (digests: readonly Digest[]) => {
    const cells = digests.flatMap(({ task, ...condition }) =>
      task && loaded.tasks.some((one) => one.id === task) ? { ...condition, task } : [],
    );
    if (cells.length === 0)
      throw new SetupError('That run has nothing left that has not been played since.');
    const selection = { tasks: [...new Set(cells.map(({ task }) => task))], cells };
    return { ...(await planRun(loaded, selection, access.signal, new Date(startedAt))), seed };
  };
  const left = leftToPlay(run.header, digestsOf(run));
  const plan = await planOf(left);
  const today = headerOf(plan, modelsFor(plan, access.overrides), 0, access.overrides);
  const known = new Set((await stored.preamble()).flatMap(traitsOf));
  if ([today, ...preambleOf(plan)].flatMap(traitsOf).every((trait) => known.has(trait)))
    return { plan, into: stored };

  const playedSince = (await readResults(loaded.dir, runs)).filter(
    (result) => result.run !== id && !result.cutOff && result.at > Date.parse(startedAt),
  );
  const done = new Set(playedSince.map((result) => result.id));
  return { plan: await planOf(left.filter((digest) => !done.has(digest.id))) };
}

export async function playRest(
  { plan, into: stored }: Rest,
  { onEvent, onKept, ...options }: RestOptions,
): Promise<RunSummary> {
  if (!stored) return playPlan(plan, { ...options, onEvent });
  const { header } = await stored.opening();
  const writer = await RunWriter.reopen(plan.dir, stored, []);
  try {
    const before = digestsOf(writer.summary());
    const left = new Set(leftToPlay(header, before));
    const emit = (event: RunEvent) => {
      const summary = 'episode' in event ? writer.write([event]) : undefined;
      onEvent(event.type === 'run' ? header : secrets.hide(event), summary);
      if (event.type === 'run') onKept(before.filter((one) => !left.has(one)));
    };
    await runPlan(plan, { ...options, emit });
    return writer.summary();
  } finally {
    writer.close();
  }
}

/** What the episodes of one run must have in common. A task may have moved in its file. */
function traitsOf(event: RunEvent): string[] {
  if (event.type === 'task') return [fingerprint(event.id, event.spec)];
  if (event.type !== 'run') return [fingerprint(event)];
  const { models, fingerprints } = event;
  const { personas = {}, ...parts } = fingerprints ?? {};
  const roles = Object.entries(models).map((role) => fingerprint(role));
  return [fingerprint(parts), ...roles, ...Object.values(personas)];
}
