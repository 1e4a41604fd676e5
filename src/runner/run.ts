import { setMaxListeners } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { fingerprint } from '../data/fingerprint';
import type { Draft, RunEvent, Started } from '../events/events';
import type { KeySource } from '../models/connect';
import { chooseModels, OFFLINE, type Overrides } from '../models/endpoints';
import { castFor, connectAll, modelsNeeded } from './cast';
import type { Stage } from './conversation';
import { runEpisode } from './episode';
import { newHeader } from './header';
import type { Plan } from './plan';
import { fingerprintOf } from './scenario';

export interface RunOptions {
  overrides: Overrides;
  keys: KeySource;
  signal: AbortSignal;
  seed?: number;
  concurrency?: number;
  emit(event: RunEvent): void;
  /** If given, models stream their text to it. */
  onDraft?: (draft: Draft) => void;
}

/** Plays a plan. After a cancellation the remaining episodes are still told, as ungraded. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<void> {
  const { emit, onDraft, seed = 0, concurrency = 4 } = options;
  const { suite, scenarios, episodes } = plan;
  const { limits } = suite.config;
  const models = modelsNeeded(chooseModels(suite.config.models, options.overrides), scenarios);
  const connections = await connectAll(models, options.keys, limits.timeout);

  const tools = suite.domain.tools.map(({ info }) => info);
  emit(
    newHeader({
      seed,
      offline: models.agent === OFFLINE,
      models,
      limits,
      tools,
      episodes: episodes.length,
    }),
  );
  const promptIds = new Map(scenarios.map((scenario) => [scenario, fingerprint(scenario.prompt)]));
  const prompts = new Map([...promptIds].map(([{ prompt }, id]) => [id, prompt]));
  for (const [id, prompt] of prompts) emit({ type: 'prompt', id, ...prompt });
  for (const { task } of scenarios) emit({ type: 'task', id: task.id, spec: task.spec });

  // If the run itself fails, as on a full disk, its other episodes must stop spending too.
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  setMaxListeners(0, signal);

  const play = async ({ scenario, persona, trial }: Plan['episodes'][number]) => {
    // Offline episodes never wait for anything, so a cancellation could not otherwise get in.
    await breathe();
    const condition = {
      task: scenario.task.id,
      persona: persona.id,
      modality: 'text',
      injection: 'none',
      trial,
    } as const;
    const episode = Object.values(condition).join('/');
    const started: Started = {
      type: 'started',
      ...condition,
      prompt: promptIds.get(scenario) ?? '',
      customer: persona,
      safety: scenario.safety,
      now: scenario.start.now.toISOString(),
      fingerprint: fingerprintOf(suite, scenario.task),
    };
    const stage: Stage = {
      cast: await castFor(scenario, persona, connections, signal),
      limits,
      signal,
      emit: (event) => emit({ ...event, episode }),
      draft: onDraft && ((by, text) => onDraft({ type: 'draft', episode, by, text })),
    };
    await runEpisode(started, scenario, stage, connections.judge);
  };
  await pLimit(concurrency).map(episodes, (episode) =>
    play(episode).catch((thrown) => failure.abort(thrown)),
  );
  failure.signal.throwIfAborted();
}
