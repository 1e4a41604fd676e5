import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import { type Episode, numbersOf } from '../../events/run';
import { EDITED_TASK } from '../../grading/explain';
import { demandPrompt } from '../../grading/own-agent';
import { chooseModels, describeModel, OFFLINE } from '../../models/endpoints';
import { CHARACTERS_A_TOKEN, costOf } from '../../models/prices';
import { historyOf, viewOf } from '../../runner/participant';
import { toolsOf } from '../../runner/scenario';
import type { Reopened } from '../locate';
import { failureOf, pickedFailure } from '../replay/failure';
import { indexOfMessage, pastOf, replan } from '../replay/replay';
import { candidatesOf } from './sentences';
import type { BlameEstimate } from './wording';

const USUAL_CALLS = 150;
const TOKENS_A_REPLY = 150;
const OWN_AGENT = 'Whatever your agent does by itself, it does again in each sample.';

export interface BlameRequest {
  /** The agent's message to explain, if not the one that failed. */
  from?: number;
  says?: string;
  maxCalls?: number;
  seed?: number;
}

export type BlamePlan = Awaited<ReturnType<typeof prepareBlame>>;

/** Settles all that a search needs, before any call is made. */
export async function prepareBlame(reopened: Reopened, request: BlameRequest) {
  const { source: original, access } = reopened;
  const { episode } = original;
  const { from, says, maxCalls = USUAL_CALLS, seed = 0 } = request;
  if (says && from === undefined)
    throw new SetupError('Words are explained in the message that says them.', {
      remedy: 'name-message-of-words',
    });
  const { plan, planned, isEdited } = await replan(reopened);
  const { scenario } = planned;
  const { config, prompt } = plan.suite;
  demandPrompt(config);
  const first = failureOf(original, scenario);
  const index = from === undefined ? undefined : indexOfMessage(episode, from);
  const failure =
    index === undefined || (index === first?.index && !says)
      ? first
      : pickedFailure(episode, index, says);
  if (!failure) throw askForMessage(episode);

  const past = pastOf(reopened, scenario, failure.index);
  const { agent } = chooseModels(config, access.overrides);
  const candidates = candidatesOf(prompt);
  const history = historyOf(viewOf('agent', past.events));
  const sent = [scenario.prompt.text, toolsOf(scenario, 'agent'), history];
  const usage = {
    input: (maxCalls * JSON.stringify(sent).length) / CHARACTERS_A_TOKEN,
    output: maxCalls * TOKENS_A_REPLY,
  };
  const estimate: BlameEstimate = {
    episode: episode.id,
    message: numbersOf(episode.events).get(failure.index) ?? 0,
    deed: failure.deed,
    model: describeModel(agent),
    offline: agent === OFFLINE,
    sentences: candidates.length,
    warnings: [...(isEdited ? [EDITED_TASK] : []), ...(config.agent ? [OWN_AGENT] : [])],
    maxCalls,
    maxCost: agent === OFFLINE ? 0 : costOf({ model: agent.name, ...usage }, config.prices),
  };
  const turn = { ...planned, past };
  return { original, access, seed, plan, turn, agent, failure, candidates, estimate };
}

function askForMessage({ id, events }: Episode): SetupError {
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
