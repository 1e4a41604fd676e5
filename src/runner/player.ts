import { fingerprint } from '../base/data/fingerprint';
import { memoize } from '../base/data/memoize';
import { idOf } from '../events/condition';
import type { Draft, RunEvent, RunHeader, Started } from '../events/events';
import { sizeOf } from '../events/matrix';
import type { Readers } from '../grading/reader';
import { type Models, OFFLINE, type Overrides } from '../models/endpoints';
import { type VoiceSettings, voiceSchema } from '../suite/schema/voice';
import type { Suite } from '../suite/suite';
import { Sessions } from '../world/sessions';
import { castFor } from './cast';
import { type Connections, countingWaste } from './connections';
import type { Stage } from './conversation';
import { runEpisode } from './episode';
import type { About } from './header';
import { injectorFor } from './injection/injector';
import { lineFor } from './line';
import { cellOfPlanned, conditionOf, type Plan, type PlannedEpisode } from './plan';
import { referenceFactsOf } from './reference-facts';
import { fingerprintOf, type Scenario } from './scenario';
import type { Channel } from './voice/channel';

/** What one episode is played with. */
export interface Setting {
  connections: Connections;
  readers: Readers;
  /** Absent if no episode is by voice. */
  channel?: Channel;
  seed: number;
  signal: AbortSignal;
  emit(event: RunEvent): void;
  /** If given, models stream their text to it. */
  onDraft?: (draft: Draft) => void;
}

/** The part of `started` that all episodes of a task share. */
const sharedBy = memoize((scenario: Scenario) => ({
  prompt: fingerprint(scenario.prompt),
  safety: scenario.safety,
  ...(scenario.user.script && { scripted: true as const }),
  ...(scenario.board && { board: scenario.board }),
  yardstick: referenceFactsOf(scenario.task, scenario.user),
  now: scenario.start.now.toISOString(),
  fingerprint: fingerprintOf(scenario.source, scenario.task),
}));

export const voiceOf = memoize(
  ({ config }: Suite): VoiceSettings => config.voice ?? voiceSchema.parse({}),
);

export function aboutOf(
  { suite, episodes, purpose }: Plan,
  models: Partial<Models>,
  seed: number,
  { model, judge, storedUrl, baseUrl = storedUrl }: Overrides,
): About {
  const { limits, prices, metrics } = suite.config;
  const tools = suite.domain.tools.map(({ info }) => info);
  return {
    seed,
    offline: models.agent === OFFLINE,
    models,
    ...((model || baseUrl || judge) && { flags: { model, baseUrl, judge } }),
    ...purpose,
    limits,
    prices,
    metrics,
    weights: suite.weights,
    tools,
    fingerprints: fingerprintsOf(suite, episodes),
    episodes: sizeOf(episodes.map(cellOfPlanned)),
  };
}

function fingerprintsOf(
  { files, domain, config }: Suite,
  episodes: readonly PlannedEpisode[],
): RunHeader['fingerprints'] {
  const each = (parts: Iterable<readonly [string, unknown]>) =>
    Object.fromEntries([...parts].map(([name, part]) => [name, fingerprint(part)]));
  const { now, greeting, limits, voice, agent, instructions, unread_consent } = config;
  return {
    // A module may take its data from anywhere.
    domain: { ...files.domain, state: fingerprint(domain.state) },
    agent: files.agent,
    personas: each(new Map(episodes.map(({ persona }) => [persona.id, persona]))),
    settings: each(
      Object.entries({ now, greeting, limits, voice, agent, instructions, unread_consent }),
    ),
  };
}

/** The prompts and tasks, which follow a run's header. */
export function preambleOf({ suite, scenarios }: Plan): RunEvent[] {
  const prompts = new Map(
    scenarios.map((scenario) => [sharedBy(scenario).prompt, scenario.prompt]),
  );
  return [
    { type: 'written', files: suite.prompt, variables: suite.config.variables },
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

/** Plays an episode for real: the tools of its servers are called. */
export async function play(planned: PlannedEpisode, given: Setting): Promise<void> {
  const setting = countingWaste(given);
  const stage = { ...(await stageFor(planned, setting)), sessions: new Sessions() };
  await runEpisode(startedOf(planned, setting), planned.scenario, stage, setting);
}

/** Plays an episode only to see how it would go, with stand-ins for the tools of its servers. */
export async function playDry(planned: PlannedEpisode, setting: Setting): Promise<void> {
  const stage = await stageFor(planned, setting);
  await runEpisode(startedOf(planned, setting), planned.scenario, stage, setting);
}

export function startedOf(
  planned: PlannedEpisode,
  { channel, connections }: Pick<Setting, 'channel' | 'connections'>,
): Started {
  const { scenario, persona, modality, past } = planned;
  const { backend, two_way: twoWay } = voiceOf(scenario.source);
  return {
    type: 'started',
    ...conditionOf(planned),
    customer: persona,
    ...sharedBy(scenario),
    ...(channel &&
      modality === 'voice' && {
        voice: { backend: channel.backend ?? backend, detail: channel.detail, twoWay },
      }),
    ...(connections.agent &&
      scenario.source.config.agent?.calls === 'hidden' && {
        hidden: true,
        safety: { ...scenario.safety, falseClaim: 'off' },
      }),
    ...(past && { kept: past.events.length }),
  };
}

export async function stageFor(
  planned: PlannedEpisode,
  setting: Omit<Setting, 'readers'>,
): Promise<Stage> {
  const { connections, seed, signal, emit, onDraft } = setting;
  const { scenario, persona, modality, past, customer } = planned;
  const episode = idOf(conditionOf(planned));
  const channel = modality === 'voice' ? setting.channel : undefined;
  return {
    cast: { ...(await castFor(planned, connections, signal)), ...(customer && { user: customer }) },
    line: channel && lineFor(channel, voiceOf(scenario.source), persona, `${seed}/${episode}`),
    inject: injectorFor(planned, connections.context),
    past,
    limits: scenario.source.config.limits,
    signal,
    emit: (event) => emit({ ...event, episode }),
    draft: onDraft && ((by, text) => onDraft({ type: 'draft', episode, by, text })),
  };
}
