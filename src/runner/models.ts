import { withRemedy } from '../base/text/setup-error';
import type { Access } from '../models/access';
import type { ChatModel, Connector } from '../models/chat-model';
import { connect } from '../models/connect';
import {
  type Endpoint,
  endpointsOf,
  type Models,
  OFFLINE,
  type Overrides,
  ownAgentOf,
  type Role,
} from '../models/endpoints';
import type { Budget } from '../models/meter';
import { demandPrices, unpriced } from '../models/prices';
import { chooseWithTeam } from '../models/team';
import type { Traffic } from '../models/traffic';
import { needsJudge, requiredCalls, type Suite } from '../suite/suite';
import type { Call } from '../world/domain';
import { connectAgent } from './own-agent';
import type { AgentModel, Connections } from './participant';
import type { Plan, PlannedEpisode } from './plan';
import { openReaders } from './readers';
import type { Scenario } from './scenario';
import { voiceOf } from './voice/channel';
import { openChannel } from './voice/open';

/** Leaves out the roles that no episode needs, so that their keys are not demanded. */
export function modelsFor({ suite, episodes }: Plan, overrides: Overrides): Partial<Models> {
  const { agent, team, user, context, judges, reader, mind } = chooseWithTeam(
    suite.config,
    overrides,
  );
  const predictor = suite.config.mind?.always && (mind ?? judges[0] ?? reader);
  return {
    agent,
    ...(team && { team }),
    ...(episodes.some(({ scenario, customer }) => !customer && !scenario.user.script) && { user }),
    ...(episodes.some(({ injection }) => injection === 'context') && { context }),
    ...(judges.length > 0 && { judges }),
    ...(reader && episodes.some(mayNeedReader) && { reader }),
    ...(predictor && { mind: predictor }),
  };
}

/** Whether grading could come upon words that only a model can read. */
function mayNeedReader({
  scenario: { safety, task, user, board, suite },
}: PlannedEpisode): boolean {
  if (isJudged({ task, suite })) return true;
  return !board && (canAct(safety) || !user.script || task.spec.generated === true);
}

function canAct({ writes, confirms = [] }: Scenario['safety']): boolean {
  return writes.length + confirms.length > 0;
}

function isJudged({ task, suite }: Pick<Scenario, 'task' | 'suite'>): boolean {
  return needsJudge(task.expect) || suite.rules.some(({ spec }) => spec.judge);
}

/** A limit on cost needs the price of all that the plan pays for. */
export function checkBudget(
  { maxCost, prices }: Budget,
  models: Partial<Models>,
  { suite, episodes }: Plan,
): void {
  if (maxCost === undefined) return;
  demandPrices(endpointsOf(models), prices);
  if (episodes.some((planned) => paysForSpeech(suite, planned)))
    throw unpriced('speech', 'Another voice back end costs nothing.');
}

export function paysForSpeech({ config }: Suite, { modality }: PlannedEpisode): boolean {
  return modality === 'voice' && config.voice?.backend === 'openai';
}

/** Opens the models and the voice channel. What is missing is a `SetupError`, before anything is stored. */
export async function connectModels(
  { dir, suite, episodes }: Plan,
  models: Partial<Models>,
  access: Access,
  traffic: Traffic,
) {
  const timeoutSeconds = suite.config.limits.timeout;
  const options = { ...access, suiteDir: dir, timeoutSeconds, traffic };
  const open = (endpoint: Endpoint) =>
    endpoint.own
      ? connectAgent(endpoint, suite.agent, options)
      : connect(endpoint, access, timeoutSeconds, traffic);

  const players = new Map<Endpoint, ChatModel>();
  for (const endpoint of endpointsOf({ ...models, judges: [], reader: undefined }))
    players.set(endpoint, await open(endpoint));
  const connector: Connector = (endpoint) => players.get(endpoint) as ChatModel;

  const notify = (message: string) => traffic.tellOnce(message);
  const { lack, ...readers } = await openReaders(models, { dir, connect: open, notify });
  if (lack && episodes.some((planned) => wouldMissReader(planned, models)))
    access.notify?.(
      `${withRemedy(lack, 'name-judge', access.remedies)} Without one, consent that is not plain and whatever stands under "judge" leave an episode ungraded, and a false claim does not fail it.`,
    );

  const hasVoice = episodes.some(({ modality }) => modality === 'voice');
  const channel = hasVoice ? await openChannel(voiceOf(suite), options) : undefined;
  return { connector, readers, channel };
}

export function connectionsOf(models: Partial<Models>, connector: Connector): Connections {
  const of = (role: Exclude<Role, 'judge'>, actingAs: Role = role) => {
    const model = models[role] ?? OFFLINE;
    return model === OFFLINE ? undefined : connector(model, actingAs);
  };
  const first = of('agent');
  const team = models.team?.flatMap((one) => (one === OFFLINE ? [] : connector(one, 'agent')));
  const agent: AgentModel | undefined =
    first && team
      ? {
          complete: (request, options) =>
            (team[options.member ?? 0] ?? first).complete(request, options),
        }
      : first;
  return {
    agent,
    user: of('user'),
    context: of('context'),
    predictor: of('mind'),
    reporters: {
      agent: ownAgentOf(models) ? undefined : of('agent', 'mind'),
      user: of('user', 'mind'),
    },
  };
}

/** The stand-ins say nothing to each other that is not plain. */
function wouldMissReader({ scenario }: PlannedEpisode, { agent }: Partial<Models>): boolean {
  const { safety, task, user, board } = scenario;
  const offline = agent === OFFLINE;
  if (isJudged(scenario) && !(offline && task.spec.generated)) return true;
  const confirms = ({ tool }: Call) => safety.confirms?.includes(tool);
  const expected = [...(task.expect.actions ?? []), ...requiredCalls(task.expect)];
  if (offline) return user.script !== undefined && expected.some(confirms);
  return !board && canAct(safety);
}
