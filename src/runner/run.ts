import type { Access } from '../models/access';
import { Traffic } from '../models/traffic';
import { concurrencyOf, inParallel } from './concurrency';
import type { EpisodeOptions } from './conversation';
import { play } from './episode';
import { headerOf, preambleOf } from './header';
import { connectionsOf, connectModels, modelsFor } from './models';
import type { Plan, PlannedEpisode } from './plan';

export interface RunOptions extends Access, Pick<EpisodeOptions, 'emit' | 'onDraft'> {
  seed?: number;
  concurrency?: number;
  /** Lets several runs share one limit. */
  traffic?: Traffic;
}

/** Plays a plan. What a cancellation keeps from starting is not told, since the header's plan has it. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<void> {
  const { emit, onDraft, seed = plan.seed ?? 0 } = options;
  const traffic = options.traffic ?? new Traffic({}, options.notify);
  const models = modelsFor(plan, options.overrides);
  const { connector, readers, channel } = await connectModels(plan, models, options, traffic);
  const header = headerOf(plan, models, seed, options.overrides);
  for (const event of [header, ...preambleOf(plan)]) emit(event);
  const connections = connectionsOf(models, connector);
  const concurrency = concurrencyOf(plan.suite, header.episodes, options);
  await inParallel(trialsOf(plan, options.signal), { ...options, concurrency }, (planned, signal) =>
    play(planned, { connections, readers, channel, seed, signal, emit, onDraft }),
  );
}

function* trialsOf({ episodes }: Plan, signal: AbortSignal): Generator<PlannedEpisode> {
  for (const { trial, trials = 1, ...planned } of episodes) {
    for (let at = 0; at < trials && !signal.aborted; at++) yield { ...planned, trial: trial + at };
  }
}
