import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import { numbersOf } from '../../events/run';
import { EDITED_TASK } from '../../grading/explain';
import { demandPrompt } from '../../grading/own-agent';
import type { Access } from '../../models/access';
import { chooseModels, describeModel, type ModelChoice, OFFLINE } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf } from '../../models/prices';
import { historyOf, viewOf } from '../../runner/participant';
import type { Plan, PlannedEpisode } from '../../runner/plan';
import { toolsOf } from '../../runner/scenario';
import type { StoredEpisode } from '../../store/stored-episode';
import type { Reopened } from '../locate';
import { type Failure, failureOf, pickedFailure } from '../replay/failure';
import { indexOfMessage } from '../replay/past';
import { planAgain, resumedAt } from '../replay/plan';
import { type Candidate, candidatesOf } from './sentences';
import type { BlameEstimate } from './wording';

const USUAL_CALLS = 150;
const TOKENS_A_REPLY = 150;

export interface BlameRequest {
  /** The agent's message to explain, if not the one that failed. */
  from?: number;
  says?: string;
  maxCalls?: number;
  seed?: number;
}

/** All that a search needs, settled before any call is made. */
export interface BlamePlan {
  source: StoredEpisode;
  access: Access;
  request: BlameRequest;
  plan: Plan;
  planned: PlannedEpisode;
  agent: ModelChoice;
  failure: Failure;
  candidates: Candidate[];
  estimate: BlameEstimate;
}

export async function prepareBlame(
  { loaded, source, access }: Reopened,
  request: BlameRequest,
): Promise<BlamePlan> {
  const { episode } = source;
  const { overrides, signal } = access;
  const { from, says, maxCalls = USUAL_CALLS } = request;
  if (says && from === undefined)
    throw new SetupError('Words are explained in the message that says them.', {
      remedy: 'name-message-of-words',
    });
  const again = await planAgain(loaded, source, signal);
  demandPrompt(again.plan.suite.config);
  const first = failureOf(source, again.planned.scenario);
  const index = from === undefined ? undefined : indexOfMessage(episode, from);
  const failure =
    index === undefined || (index === first?.index && !says)
      ? first
      : pickedFailure(episode, index, says);
  if (!failure) throw askForMessage(source);

  const planned = resumedAt(again, source, failure.index, overrides);
  const { config, prompt } = again.plan.suite;
  const { agent } = chooseModels(config, overrides);

  const candidates = candidatesOf(prompt);
  const { scenario, past } = planned;
  const sent = [
    scenario.prompt.text,
    toolsOf(scenario, 'agent'),
    historyOf(viewOf('agent', past?.events ?? [])),
  ];
  const usage = {
    input: (maxCalls * JSON.stringify(sent).length) / CHARACTERS_A_TOKEN,
    output: maxCalls * TOKENS_A_REPLY,
  };
  const estimate = {
    episode: episode.id,
    message: numbersOf(episode.events).get(failure.index) ?? 0,
    deed: failure.deed,
    model: describeModel(agent),
    offline: agent === OFFLINE,
    sentences: candidates.length,
    warnings: [
      ...(again.isEdited ? [EDITED_TASK] : []),
      ...(config.agent
        ? ['Whatever your agent does by itself, it does again in each sample.']
        : []),
    ],
    maxCalls,
    maxCost: agent === OFFLINE ? 0 : costOf({ model: agent.name, ...usage }, config.prices),
  };
  return {
    source,
    access,
    request,
    plan: again.plan,
    planned,
    agent,
    failure,
    candidates,
    estimate,
  };
}

function askForMessage({ episode: { id, events } }: StoredEpisode): SetupError {
  const own = [...numbersOf(events)].flatMap(([index, number]) => {
    const event = events[index];
    return event?.type === 'message' && event.by === 'agent' && !event.greeting ? `${number}` : [];
  });
  if (own.length === 0)
    return new SetupError(`The agent wrote nothing in ${id}, so the prompt had no part in it.`);
  return new SetupError(
    `${id} has no violation and no wrong write, so pick the agent's message to explain: ${listOf(own, 'or')}.`,
    { remedy: 'name-message' },
  );
}
