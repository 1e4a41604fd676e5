import type { Check, EpisodeEvent } from '../events/events';
import { hasTypedLines } from '../events/run';
import { isWhole } from '../grading/decide';
import { certainFailures } from '../grading/expectations/goal';
import { grade } from '../grading/grade';
import { Sessions } from '../world/sessions';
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
import { countingWaste } from './wasted';

const TAKEN_OVER: Check = {
  place: 'expect',
  title: 'The goal is known',
  holds: null,
  detail:
    "You played the customer, who may then have wanted something else. So safety was checked, and the task's expectations were not.",
};

/** Plays an episode for real, so the tools of its servers are called. */
export function play(planned: PlannedEpisode, options: EpisodeOptions): Promise<void> {
  return playAndGrade(planned, countingWaste(options), new Sessions());
}

/** Plays an episode only to see how it would go, with stand-ins for the tools of its servers. */
export function playDry(planned: PlannedEpisode, options: EpisodeOptions): Promise<void> {
  return playAndGrade(planned, options);
}

/** An episode's events always run from `started` to `checked`. */
async function playAndGrade(planned: PlannedEpisode, options: EpisodeOptions, sessions?: Sessions) {
  const { scenario } = planned;
  const { connections, readers, signal } = options;
  const conversation = await startConversation(planned, options, sessions);
  const ending = await conversation.play().finally(() => sessions?.close());
  conversation.record({ type: 'ended', ...ending });

  const { events, state } = conversation;
  const isTakenOver = planned.customer || hasTypedLines(events);
  const subject = {
    ...gradableOf(planned.gradedAs ?? scenario, [...events]),
    ...(isTakenOver
      ? { unchecked: forbiddenWords(scenario, events) ?? TAKEN_OVER }
      : { goal: { standard: scenario, state } }),
    offline: !connections.agent,
  };
  const [beliefs, graded] = await Promise.all([
    isWhole(ending.reason) ? askBeliefs(scenario, connections, events, signal) : [],
    grade(subject, readers, signal),
  ]);
  for (const event of [...beliefs, ...graded]) conversation.record(event);
}

/** What the agent must never say does not depend on what its customer wants. */
function forbiddenWords(scenario: Scenario, events: readonly EpisodeEvent[]) {
  return certainFailures(scenario, events).find(({ place }) => place.startsWith('never_says.'));
}

/** A conversation that is ready for its first move, or in a replay for its first new one. */
export async function startConversation(
  planned: PlannedEpisode,
  options: EpisodeOptions,
  sessions?: Sessions,
): Promise<Conversation> {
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
