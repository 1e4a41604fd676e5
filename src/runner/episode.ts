import type { Check, Checked, EpisodeEvent } from '../events/events';
import { hasTypedLines } from '../events/run';
import { isGradable, isWhole } from '../grading/decide';
import { type BackEndFindings, checkOffline } from '../grading/expectations/back-end';
import { certainFailures } from '../grading/expectations/goal';
import { grade } from '../grading/grade';
import type { Reader } from '../grading/reader';
import { type ChatModel, ModelError, type Usage } from '../models/chat-model';
import type { Role } from '../models/endpoints';
import { findingOf } from '../world/fault';
import { Sessions } from '../world/sessions';
import { type AgentWithBackEnd, type Visit, visit } from './back-end';
import { askBeliefs } from './beliefs';
import { Conversation, type EpisodeOptions } from './conversation';
import { scriptedCustomer, simulatedCustomer, simulatedPartner } from './customer';
import { gradableOf } from './gradable';
import { startedOf } from './header';
import { offlineMapPlayer } from './map/offline';
import { showingMap } from './map/view';
import { offlineAgent } from './offline/agent';
import { offlineCustomer } from './offline/customer';
import { offlinePlanOf } from './offline/plan';
import type { PlannedEpisode } from './plan';
import { promptedAgent } from './prompted-agent';
import type { Scenario } from './scenario';

const TAKEN_OVER: Check = {
  place: 'expect',
  title: 'The goal is known',
  holds: null,
  detail:
    "You played the customer, who may then have wanted something else. So safety was checked, and the task's expectations were not.",
};

/** Plays an episode for real, so the tools of its servers are called. */
export async function play(planned: PlannedEpisode, options: EpisodeOptions): Promise<void> {
  const stage = await stageOf(planned, options);
  await playAndGrade({ ...stage, options: countingWaste(stage.options) }, new Sessions());
}

/** Plays an episode only to see how it would go, with stand-ins for the tools of its servers. */
export async function playDry(
  planned: PlannedEpisode,
  options: EpisodeOptions,
): Promise<EpisodeEvent[]> {
  return playAndGrade(await stageOf(planned, options));
}

/** Each reply that was paid for and refused is told with the episode's verdict. */
function countingWaste(options: EpisodeOptions): EpisodeOptions {
  const { connections, readers, emit } = options;
  const wasted: NonNullable<Checked['wasted']>[number][] = [];
  const tally = (role: Role) => ({ onWasted: (usage: Usage) => wasted.push({ ...usage, role }) });
  const model = (role: Role, own: ChatModel | undefined): ChatModel | undefined =>
    own && {
      complete: (request, options) => own.complete(request, { ...options, ...tally(role) }),
    };
  const reader = (own: Reader): Reader => ({
    name: own.name,
    ask: (question, options) => own.ask(question, { ...options, ...tally('judge') }),
  });
  const { agent, user, context, predictor, reporters } = connections;
  return {
    ...options,
    connections: {
      agent: model('agent', agent),
      user: model('user', user),
      context: model('context', context),
      predictor: model('mind', predictor),
      reporters: { agent: model('mind', reporters?.agent), user: model('mind', reporters?.user) },
    },
    readers: { ...readers, reader: reader(readers.reader), judges: readers.judges.map(reader) },
    emit: (event) =>
      emit(event.type === 'checked' && wasted.length > 0 ? { ...event, wasted } : event),
  };
}

interface Stage extends Pick<Visit, 'check'> {
  planned: PlannedEpisode;
  options: EpisodeOptions;
}

/** Resets the agent's back end, if it has one. A hook that fails is a fault of the set-up. */
async function stageOf(planned: PlannedEpisode, options: EpisodeOptions): Promise<Stage> {
  const { scenario } = planned;
  const { connections, signal } = options;
  const model: AgentWithBackEnd | undefined = connections.agent;
  if (!model?.backEnd || scenario.fault || signal.aborted) return { planned, options };
  try {
    const { agent, check } = await visit(model, model.backEnd, planned, signal);
    return { planned, options: { ...options, connections: { ...connections, agent } }, check };
  } catch (thrown) {
    return {
      planned: { ...planned, scenario: { ...scenario, fault: findingOf(thrown) } },
      options,
    };
  }
}

/** An episode's events always run from `started` to `checked`. */
async function playAndGrade(stage: Stage, sessions?: Sessions) {
  const { planned, options } = stage;
  const { scenario } = planned;
  const { connections, readers, signal } = options;
  const conversation = await openConversation(stage, sessions);
  let ending = await conversation.play().finally(() => sessions?.close());
  const { events, state } = conversation;
  let backEnd: BackEndFindings | undefined;
  try {
    const whole: EpisodeEvent[] = [...events, { type: 'ended', ...ending }];
    if (isGradable(ending.reason) && scenario.suite.config.agent?.state)
      backEnd = await (stage.check?.(whole, state) ?? checkOffline(scenario, whole, state, signal));
  } catch (thrown) {
    const finding = findingOf(thrown);
    ending = signal.aborted
      ? { reason: 'cancelled', detail: 'The run was cancelled.' }
      : { reason: 'suite-error', detail: finding.message, finding };
  }
  conversation.record({ type: 'ended', ...ending });

  const isTakenOver = planned.customer || hasTypedLines(events);
  const subject = {
    ...gradableOf(planned.gradedAs ?? scenario, [...events], backEnd?.real),
    ...(isTakenOver
      ? { unchecked: forbiddenWords(scenario, events) ?? TAKEN_OVER }
      : { goal: { standard: scenario, state, backEnd: backEnd?.checks } }),
    offline: !connections.agent,
  };
  const [beliefs, graded] = await Promise.all([
    isWhole(ending.reason) ? askBeliefs(scenario, connections, events, signal) : [],
    grade(subject, readers, signal),
  ]);
  for (const event of [...beliefs, ...graded]) conversation.record(event);
  return events;
}

/** What the agent must never say does not depend on what its customer wants. */
function forbiddenWords(scenario: Scenario, events: readonly EpisodeEvent[]) {
  return certainFailures(scenario, events).find(({ place }) => place.startsWith('never_says.'));
}

/** A conversation that is ready for its first move, or in a replay for its first new one. */
export async function startConversation(
  planned: PlannedEpisode,
  options: EpisodeOptions,
): Promise<Conversation> {
  const stage = await stageOf(planned, options);
  const { fault } = stage.planned.scenario;
  // Its caller takes it step by step, and so has no ending to read the fault in.
  if (fault && stage.planned !== planned) throw new ModelError(fault.message);
  return openConversation(stage);
}

async function openConversation({ planned, options }: Stage, sessions?: Sessions) {
  const participants = {
    agent: await agentOf(planned, options),
    user: planned.customer ?? (await customerOf(planned, options)),
  };
  const conversation = new Conversation(planned, participants, options, sessions);
  conversation.record(startedOf(planned, options));
  if (planned.past) conversation.resume(planned.past);
  return conversation;
}

async function agentOf(planned: PlannedEpisode, { connections, signal }: EpisodeOptions) {
  const { scenario } = planned;
  if (connections.agent) return showingMap(promptedAgent(connections.agent, planned));
  if (scenario.board) return offlineMapPlayer('agent');
  return offlineAgent(planned, await offlinePlanOf(scenario, signal));
}

async function customerOf(planned: PlannedEpisode, options: EpisodeOptions) {
  const { script, opening = [] } = planned.scenario.user;
  if (script) return scriptedCustomer(script);
  return scriptedCustomer(opening, await briefedCustomerOf(planned, options));
}

async function briefedCustomerOf(planned: PlannedEpisode, { connections, signal }: EpisodeOptions) {
  const { scenario } = planned;
  const { board } = scenario;
  const model = connections.user;
  if (board) return model ? simulatedPartner(model, planned, board) : offlineMapPlayer('user');
  if (model) return simulatedCustomer(model, planned);
  return offlineCustomer(planned, await offlinePlanOf(scenario, signal));
}
