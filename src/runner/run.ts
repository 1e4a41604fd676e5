import { setMaxListeners } from 'node:events';
import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { fingerprint } from '../data/fingerprint';
import { once } from '../data/once';
import type { Draft, RunEvent, Started } from '../events/events';
import { connect, type KeySource } from '../models/connect';
import { chooseModels, OFFLINE, type Overrides } from '../models/endpoints';
import { voiceSchema } from '../suite/schema/voice';
import { openChannel } from '../voice/open';
import { castFor } from './cast';
import { connectAll, modelsNeeded } from './connections';
import type { Stage } from './conversation';
import { runEpisode } from './episode';
import { newHeader } from './header';
import { injectorFor } from './injection/injector';
import { lineFor } from './line';
import { idOf, type Plan, type PlannedEpisode } from './plan';
import { fingerprintOf, type Scenario } from './scenario';
import { yardstickOf } from './yardstick';

export interface RunOptions {
  overrides: Overrides;
  keys: KeySource;
  signal: AbortSignal;
  seed?: number;
  concurrency?: number;
  emit(event: RunEvent): void;
  /** Tells the user of a long wait. */
  notify?(message: string): void;
  /** If given, models stream their text to it. */
  onDraft?: (draft: Draft) => void;
}

/** Plays a plan. After a cancellation the remaining episodes are still told, as ungraded. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<void> {
  const { emit, onDraft, overrides, keys, notify = () => {}, seed = 0, concurrency = 4 } = options;
  const { dir, suite, scenarios, episodes } = plan;
  const { limits, prices, metrics, voice = voiceSchema.parse({}) } = suite.config;
  const models = modelsNeeded(chooseModels(suite.config.models, overrides), episodes);
  const connections = await connectAll(models, (endpoint) =>
    connect(endpoint, keys, limits.timeout),
  );
  const channel = episodes.some(({ modality }) => modality === 'voice')
    ? await openChannel(voice, {
        suiteDir: dir,
        overrides,
        keys,
        notify,
        timeoutSeconds: limits.timeout,
        signal: options.signal,
      })
    : undefined;

  const tools = suite.domain.tools.map(({ info }) => info);
  emit(
    newHeader({
      seed,
      offline: models.agent === OFFLINE,
      models,
      limits,
      prices,
      metrics,
      tools,
      episodes: episodes.length,
    }),
  );
  const shared = once((scenario: Scenario) => ({
    prompt: fingerprint(scenario.prompt),
    safety: scenario.safety,
    ...(scenario.user.script && { scripted: true as const }),
    yardstick: yardstickOf(scenario.task, scenario.user),
    now: scenario.start.now.toISOString(),
    fingerprint: fingerprintOf(suite, scenario.task),
  }));
  const prompts = new Map(scenarios.map((scenario) => [shared(scenario).prompt, scenario.prompt]));
  for (const [id, prompt] of prompts) emit({ type: 'prompt', id, ...prompt });
  for (const { task } of scenarios) emit({ type: 'task', id: task.id, spec: task.spec });

  // If the run itself fails, as on a full disk, its other episodes must stop spending too.
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  setMaxListeners(0, signal);

  const play = async (planned: PlannedEpisode) => {
    // Offline episodes never wait for anything, so a cancellation could not otherwise get in.
    await breathe();
    const { scenario, persona, modality, injection, trial } = planned;
    const episode = idOf(planned);
    const used = modality === 'voice' ? channel : undefined;
    const started: Started = {
      type: 'started',
      task: scenario.task.id,
      persona: persona.id,
      modality,
      injection,
      trial,
      customer: persona,
      ...shared(scenario),
      ...(used && {
        voice: { backend: voice.backend, detail: used.detail, twoWay: voice.two_way },
      }),
    };
    const stage: Stage = {
      cast: await castFor(planned, connections, signal),
      line: used && lineFor(used, voice, persona, `${seed}/${episode}`),
      inject: injectorFor(planned, connections.context),
      limits,
      signal,
      emit: (event) => emit({ ...event, episode }),
      draft: onDraft && ((by, text) => onDraft({ type: 'draft', episode, by, text })),
    };
    await runEpisode(started, scenario, stage, connections.judges);
  };
  await pLimit(concurrency).map(episodes, (episode) =>
    play(episode).catch((thrown) => failure.abort(thrown)),
  );
  failure.signal.throwIfAborted();
}
