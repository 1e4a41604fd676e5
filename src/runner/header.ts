import { fingerprint } from '../base/data/fingerprint';
import { memoize } from '../base/data/memoize';
import { FORMAT_VERSION, type RunEvent, type RunHeader, type Started } from '../events/events';
import type { TaskMark } from '../events/header';
import { sizeOf } from '../events/matrix';
import { episodeFingerprint } from '../metrics/stale';
import { type Models, OFFLINE, type Overrides } from '../models/endpoints';
import { withoutUnsent } from '../prompt/sent';
import { newId } from '../store/paths';
import type { Rule, Suite } from '../suite/suite';
import type { EpisodeOptions } from './conversation';
import { cellOfPlanned, conditionOf, type Plan, type PlannedEpisode } from './plan';
import { referenceFactsOf } from './reference-facts';
import { fingerprintsOf, type Scenario } from './scenario';
import { voiceOf } from './voice/channel';

type About = Omit<RunHeader, 'type' | 'version' | 'id' | 'startedAt'>;

export function newHeader(about: About, now = new Date()): RunHeader {
  return {
    type: 'run',
    version: FORMAT_VERSION,
    id: newId(now),
    startedAt: now.toISOString(),
    ...about,
    models: storable(about.models),
  };
}

/** The header of a run that lists its episodes, as all but a sweep do. */
export function headerOf(
  plan: Plan,
  models: Partial<Models>,
  seed: number,
  overrides: Overrides,
  now?: Date,
): RunHeader {
  const about = aboutOf(plan, models, seed, overrides);
  return newHeader({ ...about, plan: plan.episodes.map(cellOfPlanned) }, now);
}

/** The path of an agent's URL may hold a token, so a fingerprint stands for it. */
function storable(models: About['models']): About['models'] {
  const { agent } = models;
  if (typeof agent !== 'object' || !agent.own || agent.own.module) return models;
  const { origin, pathname, hash } = new URL(agent.baseUrl);
  const baseUrl = pathname === '/' ? `${origin}/${hash}` : `${origin}/#${fingerprint(pathname)}`;
  return { ...models, agent: { ...agent, baseUrl } };
}

export function aboutOf(
  { suite, scenarios, episodes, purpose, skipped, leftOut = [] }: Plan,
  models: Partial<Models>,
  seed: number,
  { model, judge, storedUrl, baseUrl = storedUrl }: Overrides,
): About {
  const { limits, prices, metrics } = suite.config;
  const tools = suite.domain.tools.map(({ info }) => info);
  const known = scenarios.flatMap(({ task: { id, marks } }): TaskMark | [] =>
    marks?.known_failure ? { task: id, mark: 'known_failure', reason: marks.known_failure } : [],
  );
  // A replay or the test of an edit asks whether this very failure is gone.
  const marks = purpose ? [] : [...leftOut, ...known].sort((a, b) => (a.task < b.task ? -1 : 1));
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
    ...(suite.rules.length > 0 && { rules: suite.rules.map(({ id }) => id) }),
    fingerprints: partsOf(suite, episodes),
    ...(skipped.length > 0 && !purpose && { skipped }),
    ...(marks.length > 0 && { marks }),
    episodes: sizeOf(episodes.map(cellOfPlanned)),
  };
}

function partsOf({ files, domain, config, rules }: Suite, episodes: readonly PlannedEpisode[]) {
  const each = (parts: Iterable<readonly [string, unknown]>) =>
    Object.fromEntries([...parts].map(([name, part]) => [name, fingerprint(part)]));
  // A longer wait changes no conversation.
  const limits = { ...config.limits, timeout: undefined, tool_timeout: undefined };
  const { now, greeting, voice, agent, agents, instructions, unread_consent } = config;
  const settings = {
    now,
    greeting,
    limits,
    voice,
    agent,
    instructions,
    unread_consent,
    ...(agents && { agents }),
  };
  return {
    // A module may take its data from anywhere.
    domain: { ...files.domain, state: fingerprint(domain.state) },
    agent: files.agent,
    personas: each(new Map(episodes.map(({ persona }) => [persona.id, persona]))),
    settings: { ...each(Object.entries(settings)), ...partsOfRules(rules) },
  };
}

export function partsOfRules(rules: readonly Rule[] = []): Record<string, string> {
  return Object.fromEntries(
    rules.map(({ id, spec }) => [`rule ${id}`, fingerprint({ ...spec, quote: undefined })]),
  );
}

/** The prompts and tasks, which follow a run's header. */
export function preambleOf({ suite, scenarios }: Plan): RunEvent[] {
  const events: RunEvent[] = [
    { type: 'written', files: suite.prompt.map(withoutUnsent), variables: suite.values.variables },
  ];
  const prompts = new Map(scenarios.map((one) => [sharedBy(one).prompt, one.prompt]));
  for (const own of scenarios.flatMap((one) => [...(one.prompts?.values() ?? [])]))
    prompts.set(fingerprint(own), own);
  for (const [id, prompt] of prompts) events.push({ type: 'prompt', id, ...prompt });
  for (const { id, spec, location, places } of scenarios.map(({ task }) => task))
    events.push({ type: 'task', id, spec, location, places });
  return events;
}

/** The part of `started` that all episodes of a task share. */
const sharedBy = memoize((scenario: Scenario) => ({
  prompt: fingerprint(scenario.prompt),
  ...(scenario.prompts && {
    team: [...scenario.prompts].map(([name, own]) => ({ name, prompt: fingerprint(own) })),
  }),
  safety: scenario.safety,
  ...(scenario.user.script && { scripted: true as const }),
  ...(scenario.board && { board: scenario.board }),
  yardstick: referenceFactsOf(scenario.task, scenario.user),
  now: scenario.start.now.toISOString(),
}));

/** Equal as long as the episode's stored result still speaks of the files as they are. */
export function fingerprintOf(planned: PlannedEpisode): string {
  const { suite, task } = planned.scenario;
  return episodeFingerprint(conditionOf(planned), fingerprintsOf(suite, [task], [planned.persona]));
}

/** An episode's first event. */
export function startedOf(planned: PlannedEpisode, options: EpisodeOptions): Started {
  const { scenario, persona, modality, past } = planned;
  const { backend, two_way: twoWay } = voiceOf(scenario.suite);
  const channel = modality === 'voice' && options.channel;
  const hidden = options.connections.agent && scenario.suite.config.agent?.calls === 'hidden';
  return {
    type: 'started',
    ...conditionOf(planned),
    customer: persona,
    ...sharedBy(scenario),
    fingerprint: fingerprintOf(planned),
    ...(channel && {
      voice: { backend: channel.backend ?? backend, detail: channel.detail, twoWay },
    }),
    ...(hidden && { hidden, safety: { ...scenario.safety, falseClaim: 'off' } }),
    ...(past && { kept: past.events.length }),
  };
}
