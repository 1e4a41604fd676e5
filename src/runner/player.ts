import { fingerprint } from '../data/fingerprint';
import { once } from '../data/once';
import { idOf } from '../events/condition';
import type { Draft, RunEvent, Started } from '../events/events';
import { type Models, OFFLINE } from '../models/endpoints';
import { type VoiceSettings, voiceSchema } from '../suite/schema/voice';
import type { Suite } from '../suite/suite';
import type { Channel } from '../voice/channel';
import { castFor } from './cast';
import type { Connections } from './connections';
import type { Stage } from './conversation';
import { runEpisode } from './episode';
import type { About } from './header';
import { injectorFor } from './injection/injector';
import { lineFor } from './line';
import { conditionOf, type Plan, type PlannedEpisode } from './plan';
import { fingerprintOf, type Scenario } from './scenario';
import { yardstickOf } from './yardstick';

/** What one episode is played with. */
export interface Setting {
  connections: Connections;
  /** Absent if no episode is by voice. */
  channel?: Channel;
  seed: number;
  signal: AbortSignal;
  emit(event: RunEvent): void;
  /** If given, models stream their text to it. */
  onDraft?: (draft: Draft) => void;
}

/** The part of `started` that all episodes of a task share. */
const sharedBy = once((scenario: Scenario) => ({
  prompt: fingerprint(scenario.prompt),
  safety: scenario.safety,
  ...(scenario.user.script && { scripted: true as const }),
  ...(scenario.board && { board: scenario.board }),
  yardstick: yardstickOf(scenario.task, scenario.user),
  now: scenario.start.now.toISOString(),
  fingerprint: fingerprintOf(scenario.source, scenario.task),
}));

export const voiceOf = once(
  ({ config }: Suite): VoiceSettings => config.voice ?? voiceSchema.parse({}),
);

export function aboutOf({ suite, episodes }: Plan, models: Partial<Models>, seed: number): About {
  const { limits, prices, metrics } = suite.config;
  const tools = suite.domain.tools.map(({ info }) => info);
  return {
    seed,
    offline: models.agent === OFFLINE,
    models,
    limits,
    prices,
    metrics,
    weights: suite.weights,
    tools,
    episodes: episodes.length,
  };
}

/** The prompts and tasks, which follow a run's header. */
export function preambleOf({ scenarios }: Plan): RunEvent[] {
  const prompts = new Map(
    scenarios.map((scenario) => [sharedBy(scenario).prompt, scenario.prompt]),
  );
  return [
    ...[...prompts].map(([id, prompt]): RunEvent => ({ type: 'prompt', id, ...prompt })),
    ...scenarios.map(
      ({ task: { id, spec, location, places } }): RunEvent => ({
        type: 'task',
        id,
        spec,
        location,
        places,
      }),
    ),
  ];
}

export async function play(planned: PlannedEpisode, setting: Setting): Promise<void> {
  const { connections, seed, signal, emit, onDraft } = setting;
  const { scenario, persona, modality } = planned;
  const condition = conditionOf(planned);
  const episode = idOf(condition);
  const voice = voiceOf(scenario.source);
  const channel = modality === 'voice' ? setting.channel : undefined;
  const started: Started = {
    type: 'started',
    ...condition,
    customer: persona,
    ...sharedBy(scenario),
    ...(channel && {
      voice: { backend: voice.backend, detail: channel.detail, twoWay: voice.two_way },
    }),
  };
  const stage: Stage = {
    cast: await castFor(planned, connections, signal),
    line: channel && lineFor(channel, voice, persona, `${seed}/${episode}`),
    inject: injectorFor(planned, connections.context),
    limits: scenario.source.config.limits,
    signal,
    emit: (event) => emit({ ...event, episode }),
    draft: onDraft && ((by, text) => onDraft({ type: 'draft', episode, by, text })),
  };
  await runEpisode(started, scenario, stage, connections);
}
