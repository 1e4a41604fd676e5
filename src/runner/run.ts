import { withRemedy } from '../base/text/setup-error';
import type { Access } from '../models/access';
import { connect } from '../models/connect';
import {
  chooseModels,
  type Endpoint,
  type Models,
  OFFLINE,
  type Overrides,
} from '../models/endpoints';
import { Traffic } from '../models/traffic';
import type { Call } from '../world/domain';
import { connectAgent } from './agent/connect';
import { connectAll, connectionsOf, modelsNeeded } from './connections';
import { newHeader } from './header';
import { concurrencyOf } from './outside-state';
import { cellOfPlanned, type Plan, type PlannedEpisode } from './plan';
import { aboutOf, play, preambleOf, type Setting, voiceOf } from './player';
import { inParallel } from './pool';
import { openReaders } from './readers';
import { openChannel } from './voice/open';

export interface RunOptions extends Access, Pick<Setting, 'emit' | 'onDraft'> {
  seed?: number;
  concurrency?: number;
  /** Lets several runs share one limit. */
  traffic?: Traffic;
}

/** Plays a plan. What a cancellation keeps from starting is not told, since the header's plan has it. */
export async function runPlan(plan: Plan, options: RunOptions): Promise<void> {
  const { emit, onDraft, seed = plan.seed ?? 0 } = options;
  const models = modelsFor(plan, options.overrides);
  const { connector, readers, channel } = await connectModels(
    plan,
    models,
    options,
    options.traffic ?? new Traffic({}, options.notify),
  );
  const header = newHeader({
    ...aboutOf(plan, models, seed, options.overrides),
    plan: plan.episodes.map(cellOfPlanned),
  });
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

export function modelsFor({ suite, episodes }: Plan, overrides: Overrides): Partial<Models> {
  return modelsNeeded(chooseModels(suite.config, overrides), episodes);
}

/** Opens the models and the voice channel. What is missing is a `SetupError`, before anything is stored. */
export async function connectModels(
  { dir, suite, episodes }: Plan,
  models: Partial<Models>,
  access: Access,
  traffic: Traffic,
) {
  const { overrides, keys, signal, notify = () => {} } = access;
  const timeoutSeconds = suite.config.limits.timeout;
  const connectModel = (endpoint: Endpoint) => connect(endpoint, access, timeoutSeconds, traffic);
  const connector = await connectAll(models, (endpoint) =>
    endpoint.own
      ? connectAgent(endpoint, suite.agent, { keys, timeoutSeconds, traffic })
      : connectModel(endpoint),
  );
  const { lack, ...readers } = await openReaders(models, {
    dir,
    connect: connectModel,
    notify: (message) => traffic.tellOnce(message),
  });
  if (lack && episodes.some((planned) => wouldMissReader(planned, models)))
    notify(
      `${withRemedy(lack, 'name-judge', access.remedies)} Without one, consent that is not plain and "expect.judge" leave an episode ungraded, and a false claim does not fail it.`,
    );
  const channel = episodes.some(({ modality }) => modality === 'voice')
    ? await openChannel(voiceOf(suite), {
        suiteDir: dir,
        overrides,
        keys,
        notify,
        timeoutSeconds,
        signal,
        traffic,
      })
    : undefined;
  return { connector, readers, channel };
}

/** The stand-ins say nothing to each other that is not plain. */
function wouldMissReader({ scenario }: PlannedEpisode, { agent }: Partial<Models>): boolean {
  const { safety, task, user, board } = scenario;
  const offline = agent === OFFLINE;
  if (task.expect.judge.length > 0 && !(offline && task.spec.generated)) return true;
  const confirms = ({ tool }: Call) => safety.confirms?.includes(tool);
  const expected = [...(task.expect.actions ?? []), ...task.expect.calls];
  if (offline) return user.script !== undefined && expected.some(confirms);
  return !board && [...safety.writes, ...(safety.confirms ?? [])].length > 0;
}
