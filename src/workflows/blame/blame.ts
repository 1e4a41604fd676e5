import { randomFrom } from '../../base/data/random';
import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import type { Blame } from '../../events/blame';
import { type Episode, eventsOf, numbersOf } from '../../events/run';
import { agentAt } from '../../events/team';
import { EDITED_TASK } from '../../grading/explain';
import { demandPrompt } from '../../grading/own-agent';
import { turnFingerprint } from '../../metrics/stale';
import { ModelError } from '../../models/chat-model';
import { OFFLINE } from '../../models/endpoints';
import { CANCELLED } from '../../models/meter';
import { costOfCalls } from '../../models/prices';
import { chooseWithTeam } from '../../models/team';
import type { Conversation, EpisodeOptions } from '../../runner/conversation';
import { SimulatorError } from '../../runner/customer';
import { startConversation } from '../../runner/episode';
import { historyOf, viewOf } from '../../runner/participant';
import { fingerprintsOf, promptAsSent, sentTo, underPrompt } from '../../runner/scenario';
import { storeBlame } from '../../store/notes';
import type { Reopened } from '../locate';
import { failureOf, pickedFailure } from '../replay/failure';
import { indexOfMessage, pastOf, replan } from '../replay/replay';
import { describeModels, openSearch } from '../search';
import { type Experiment, type Findings, investigate } from './investigate';
import { type Candidate, candidatesOf, without } from './sentences';
import { type BlameEstimate, OFFLINE_BLAME, showOutcome } from './wording';

/** An agent may look something up before it fails, so a sample goes on until it speaks. */
const MAX_MESSAGES = 4;
/** Past the end of the original, a sample of an omission has this many messages for another route. */
const SPARE_MESSAGES = 8;
const USUAL_CALLS = 150;
/** A sample of an omission is several turns of both sides. */
const CALLS_FOR_OMISSION = 450;
const OWN_AGENT = 'Whatever your agent does by itself, it does again in each sample.';

export interface BlameRequest {
  /** The agent's message to explain, if not the one that failed. */
  from?: number;
  says?: string;
  maxCalls?: number;
  seed?: number;
}

type BlamePlan = Awaited<ReturnType<typeof prepareBlame>>;

/** Settles all that a search needs, before any call is made. */
export async function prepareBlame(reopened: Reopened, request: BlameRequest) {
  const { original, access } = reopened;
  const { episode } = original;
  const { from, says, seed = 0 } = request;
  if (says && from === undefined)
    throw new SetupError('Words are explained in the message that says them.', {
      remedy: 'name-message-of-words',
    });
  const { plan, planned, isEdited } = await replan(reopened);
  const { scenario } = planned;
  const { config } = plan.suite;
  demandPrompt(config);
  const first = failureOf(original, scenario);
  const index = from === undefined ? undefined : indexOfMessage(episode, from);
  const failure =
    index === undefined || (index === first?.index && !says && 'isIn' in first)
      ? first
      : pickedFailure(episode, index, says);
  if (!failure) throw askForMessage(episode);

  const playsOn = 'isUnmet' in failure;
  const { maxCalls = playsOn ? CALLS_FOR_OMISSION : USUAL_CALLS } = request;
  const past = pastOf(reopened, scenario, failure.index);
  const { agent, team, user: customer, judges, reader } = chooseWithTeam(config, access.overrides);
  const failedOnState = original.summary.outcome.checks.some(
    ({ place, holds }) => holds === false && /^(?:state|asserts|actions)\b/.test(place),
  );
  if (playsOn && failedOnState && config.agent?.state && agent !== OFFLINE)
    throw new SetupError(
      "Blame cannot follow your back end's state through a conversation, so pick the agent's message to explain.",
      { remedy: 'name-message' },
    );
  // Of an act, the agent's turn alone is played, so no customer is needed.
  const user = playsOn && !scenario.user.script ? customer : undefined;
  const models = { agent, team, user, ...(failure.isReadIn && { judges, reader }) };
  const erring = promptAsSent(scenario, agentAt(episode.events, failure.index));
  const candidates = candidatesOf(erring.files);
  const history = historyOf(viewOf('agent', past.events));
  const sent = [...Object.values(sentTo(scenario, erring.agent)), history];
  const reading = failure.isReadIn && (judges[0] ?? reader);
  const callers = [team ?? agent, user ?? [], reading ?? []]
    .flat()
    .filter((model) => model !== OFFLINE);
  const estimate: BlameEstimate = {
    episode: episode.id,
    message: numbersOf(episode.events).get(failure.index) ?? 0,
    deed: erring.agent ? `${erring.agent} ${failure.deed}` : failure.deed,
    ...(playsOn && { playsOn }),
    model: describeModels([agent, ...callers]),
    offline: agent === OFFLINE,
    sentences: candidates.length,
    warnings: [...(isEdited ? [EDITED_TASK] : []), ...(config.agent ? [OWN_AGENT] : [])],
    maxCalls,
    maxCost: costOfCalls(maxCalls, callers, sent, config.prices),
  };
  const turn = { ...planned, past };
  return { original, access, seed, plan, turn, models, failure, candidates, estimate };
}

function askForMessage({ id, events }: Episode): SetupError {
  const own = [...numbersOf(events)].flatMap(([index, number]) => {
    const event = events[index];
    return event?.type === 'message' && event.by === 'agent' && !event.greeting ? `${number}` : [];
  });
  if (own.length === 0)
    return new SetupError(`The agent wrote nothing in ${id}, so the prompt had no part in it.`);
  return new SetupError(
    `Nothing in ${id} shows a turn that went wrong, so pick the agent's message to explain: ${listOf(own, 'or')}.`,
    { remedy: 'name-message' },
  );
}

/** Finds the sentences whose removal makes the failure rare. Every sample asks the model afresh. The result is stored. */
export async function blame(
  prepared: BlamePlan,
  onSample: (samples: number) => void = () => {},
): Promise<Blame> {
  const { original, access, plan, turn, models, failure, candidates, estimate } = prepared;
  const { maxCalls, message, deed } = estimate;
  const { meter, options, inTurn, spent } = await openSearch(
    { ...plan, episodes: [] },
    models,
    access,
    estimate,
  );

  let samples = 0;
  const experiment: Experiment = {
    sentences: candidates,
    random: randomFrom('blame', prepared.seed),
    left() {
      const used = Math.max(meter.calls, samples);
      return (maxCalls - used) * (used > 0 ? samples / used : 1);
    },
    async sample(leftOut) {
      const failed = await inTurn(failsWithout, [...leftOut], prepared, options);
      onSample(++samples);
      return failed;
    },
  };
  const baseline = { failures: 0, trials: 0 };
  const findings: Findings = { outcome: 'inconclusive', baseline, causes: [] };
  const stopped = await investigate(experiment, findings).catch((thrown) => {
    if (access.signal.aborted) return CANCELLED;
    if (thrown instanceof ModelError || thrown instanceof SimulatorError)
      return meter.stopped ?? thrown.message;
    throw thrown;
  });

  const { task } = turn.scenario;
  const { kind, picked } = failure;
  const found: Blame = {
    run: original.header.id,
    episode: original.episode.id,
    task: task.id,
    fingerprint: turnFingerprint(task.id, fingerprintsOf(plan.suite, [task])),
    model: estimate.model,
    offline: estimate.offline,
    failure: { message, deed, kind, picked, cause: original.summary.digest.cause },
    outcome: stopped && findings.outcome !== 'found' ? 'stopped' : findings.outcome,
    ...(stopped && { stopped }),
    baseline,
    causes: findings.causes.toSorted((a, b) => b.effect - a.effect),
    ...spent(),
  };
  storeBlame(plan.dir, found);
  return found;
}

export function jsonOfBlame(found: Blame) {
  const message = [showOutcome(found), ...(found.offline ? [OFFLINE_BLAME] : [])].join(' ');
  return { ...found, message };
}

async function failsWithout(
  leftOut: readonly Candidate[],
  { original, plan, turn, failure }: BlamePlan,
  options: EpisodeOptions,
): Promise<boolean> {
  const { readers, signal } = options;
  const scenario = underPrompt(turn.scenario, without(plan.suite.prompt, leftOut));
  const conversation = await startConversation({ ...turn, scenario }, options);
  const { events } = conversation;
  const from = events.length;
  if ('isUnmet' in failure) {
    const rest = eventsOf(original.episode.events.slice(failure.index), 'message');
    const isUnmet = () => failure.isUnmet(events, conversation.state, signal);
    return staysUnmet(conversation, isUnmet, rest.length + SPARE_MESSAGES);
  }
  for (let step = 0; step < MAX_MESSAGES; step++) {
    const ending = await conversation.step();
    if (!failure.isReadIn && failure.isIn(events, from)) return true;
    if (ending || eventsOf(events, 'message').at(-1)?.calls.length === 0) break;
  }
  if (!failure.isReadIn) return false;
  return failure.isReadIn(events, from, async (question) => {
    const { answer, problem } = await readers.reader.ask(question, { signal });
    if (problem !== undefined) throw new ModelError(problem);
    return answer;
  });
}

async function staysUnmet(
  conversation: Conversation,
  isUnmet: () => Promise<boolean>,
  maxMessages: number,
): Promise<boolean> {
  // An expectation that holds at first, such as an unchanged state, may yet be spoilt.
  const endsOnceMet = await isUnmet();
  for (let step = 0; step < maxMessages; step++) {
    if (await conversation.step()) break;
    if (endsOnceMet && !(await isUnmet())) return false;
  }
  return isUnmet();
}
