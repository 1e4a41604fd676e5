import { fingerprint } from '../base/data/fingerprint';
import { secrets } from '../base/text/secrets';
import { SetupError } from '../base/text/setup-error';
import type { RunEvent } from '../events/events';
import type { RunSummary } from '../metrics/ledger';
import { digestsOf } from '../metrics/run-metrics';
import type { Digest } from '../metrics/summary';
import { leftToPlay } from '../metrics/unfinished';
import { aboutOf, newHeader, preambleOf } from '../runner/header';
import { type Plan, planRun } from '../runner/plan';
import { modelsFor, type RunOptions, runPlan } from '../runner/run';
import { type OnEvent, RunWriter } from '../store/run-writer';
import type { StoredRun } from '../store/stored-run';
import type { LoadedSuite } from '../suite/suite';
import { playPlan } from './run';

export interface RestOptions extends Omit<RunOptions, 'emit'> {
  onEvent: OnEvent;
  /** Follows the header, with the episodes that are not played again. */
  onKept(digests: readonly Digest[]): void;
}

/** The rest of a run that is no sweep, as the suite has those episodes today. */
export async function planRest(loaded: LoadedSuite, stored: StoredRun, signal: AbortSignal) {
  const run = await stored.summary();
  const cells = leftToPlay(run.header, digestsOf(run)).flatMap(({ task, ...condition }) =>
    task && loaded.tasks.some(({ id }) => id === task) ? { ...condition, task } : [],
  );
  if (cells.length === 0) throw new SetupError('That run has nothing left to play.');
  const selection = { tasks: [...new Set(cells.map(({ task }) => task))], cells };
  const plan = await planRun(loaded, selection, signal, new Date(run.header.startedAt));
  return { ...plan, seed: run.header.seed };
}

/** Plays into the run's own file. If the suite has changed since, the rest is a new run. */
export async function playRest(
  plan: Plan,
  stored: StoredRun,
  { onEvent, onKept, ...options }: RestOptions,
): Promise<RunSummary> {
  const { header } = await stored.opening();
  const models = modelsFor(plan, options.overrides);
  const today = newHeader(aboutOf(plan, models, 0, options.overrides));
  const known = new Set([header, ...(await stored.preamble())].flatMap(traitsOf));
  if (![today, ...preambleOf(plan)].flatMap(traitsOf).every((trait) => known.has(trait))) {
    options.notify?.('The suite has been edited since, so the rest is a new run.');
    return playPlan(plan, { ...options, onEvent });
  }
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
  return [fingerprint(models.agent, parts), ...Object.values(personas)];
}
