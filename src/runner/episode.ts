import { randomUUID } from 'node:crypto';
import { memoize } from '../base/data/memoize';
import type { Check, Checked, EpisodeEvent, Started } from '../events/events';
import { hasTypedLines, isHandOver } from '../events/run';
import { isWhole } from '../grading/decide';
import { certainFailures } from '../grading/expectations/goal';
import { type Gradable, grade } from '../grading/grade';
import type { Reader } from '../grading/reader';
import { startOf } from '../grading/scope';
import type { ChatModel, TokenCount, Usage } from '../models/chat-model';
import type { Role } from '../models/endpoints';
import { linkToPrompt } from '../prompt/link';
import { sentenceOf } from '../suite/load-rules';
import { instructionsIn } from '../suite/schema/config';
import { Sessions } from '../world/sessions';
import { askBeliefs } from './beliefs';
import { Conversation, type EpisodeOptions } from './conversation';
import { scriptedCustomer, simulatedCustomer, simulatedPartner } from './customer';
import { startedOf } from './header';
import { offlineMapPlayer } from './map/offline';
import { showingMap } from './map/view';
import { offlineAgent } from './offline/agent';
import { offlineCustomer } from './offline/customer';
import { offlinePlanOf } from './offline/plan';
import { historyOf, type Participant } from './participant';
import type { PlannedEpisode } from './plan';
import { promptWith, type Scenario, toolsOf } from './scenario';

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

const requestOf = memoize((scenario: Scenario) => ({
  system: { role: 'system', text: scenario.prompt.text } as const,
  tools: toolsOf(scenario, 'agent'),
}));

/** The prompt under test on a chat model, or the user's own agent. Rehearse adds nothing to it but what is injected. */
function promptedAgent(model: ChatModel, { scenario, injection }: PlannedEpisode): Participant {
  const { system: usual, tools } = requestOf(scenario);
  const own = scenario.suite.config.agent;
  // An agent that keeps its own sessions must not meet an id of an earlier run.
  const conversation = own && randomUUID();
  const counts: TokenCount[] = [];
  return (view, { injected, signal, onText }) => {
    const system = injected ? { ...usual, text: promptWith(scenario, injection, injected) } : usual;
    const messages = [...(own && !own.uses_prompt ? [] : [system]), ...historyOf(view)];
    // After a hand-over there may be nothing left to say.
    const maySayNothing = view.some((one) => one.type !== 'heard' && isHandOver(one));
    return model.complete(
      { conversation, messages, tools, maySayNothing },
      { signal, onText, counts },
    );
  };
}

/** What grading is told of a conversation that was played in this scenario. */
export function gradableOf(scenario: Scenario, events: readonly EpisodeEvent[]): Gradable {
  const { suite, prompt, user, task, filling } = scenario;
  const { instructions, agent } = suite.config;
  const { customer: persona } = events[0] as Started;
  const { extra, instead: told = extra } = instructionsIn(instructions?.customer);
  const ownsPrompt = agent?.uses_prompt === false;
  return {
    events,
    tools: task.tools.map(({ info }) => info),
    rules: suite.rules,
    start: startOf(scenario),
    sentenceOf: (rule) => sentenceOf(suite, rule),
    brief: {
      prompt: prompt.text,
      // A time of day from the clock would make every question new to the cache.
      now: scenario.statedNow ?? filling.builtIn.now?.slice(0, 10),
      customer: { ...user, persona, told },
      ...instructionsIn(instructions?.judge),
    },
    link(kind, tool) {
      if (ownsPrompt) return undefined;
      const { location, relation, quote } = linkToPrompt(suite.prompt, suite.lint, kind, tool);
      return { ...location, relation, quote };
    },
  };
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
