import { SetupError } from '../../base/text/setup-error';
import { listOf } from '../../base/text/wording';
import type { Amendment, Belief, EpisodeEvent } from '../../events/events';
import { absorb, emptyRun } from '../../events/run';
import { actionsOf, observationAt } from '../../metrics/mind/actions';
import { isPredicted } from '../../metrics/mind/beliefs';
import { predictionMessages } from '../../metrics/mind/prompt';
import type { Summary } from '../../metrics/summary';
import { isUnfinished } from '../../metrics/unfinished';
import type { Access } from '../../models/access';
import { type ChatModel, ModelError } from '../../models/chat-model';
import { connect } from '../../models/connect';
import { describeModel, type Endpoint } from '../../models/endpoints';
import type { Budget } from '../../models/meter';
import { Traffic } from '../../models/traffic';
import { predictions } from '../../runner/beliefs';
import { inParallel } from '../../runner/concurrency';
import { modelReader } from '../../runner/readers';
import { demandUnlocked } from '../../store/run-lock';
import { RunWriter } from '../../store/run-writer';
import type { StoredRun } from '../../store/stored-run';
import { costOfCalls } from '../blame/cost';
import type { Insight } from './models';
import { hindsightQuestion } from './question';

export interface ExplainRequest extends Omit<Budget, 'prices'> {
  wanted: Insight;
  /** An episode's id, or a task's. Default: all. */
  episode?: string;
  failed?: boolean;
  concurrency?: number;
}

export type Explaining = Awaited<ReturnType<typeof prepareExplain>>;

/** What is left to ask about a run's episodes, and what that would cost. */
export async function prepareExplain(
  dir: string,
  stored: StoredRun,
  endpoint: Endpoint | undefined,
  request: ExplainRequest,
) {
  const { header, episodes } = await stored.summary();
  if (!endpoint) {
    const remedy = header.recorded ? 'name-judge-of-logs' : 'name-model';
    throw new SetupError('It takes a model to read what each side believed.', { remedy });
  }
  const chosen = choose(episodes, request);
  const { prompt: files } = await stored.opening();
  const run = emptyRun(header);
  // A scored file tells each prompt just before the first episode that has it.
  for await (const event of stored.events())
    if (!('episode' in event)) absorb(run, event);
    else if (!header.recorded) break;
  const questionOn = (events: readonly EpisodeEvent[]) => {
    const { text = '' } =
      (events[0]?.type === 'started' && run.prompts.get(events[0].prompt)) || {};
    return hindsightQuestion(events, text, files);
  };

  const due: string[] = [];
  let [calls, cost]: [number, number | null] = [0, 0];
  for (const { digest, explainedBy } of chosen) {
    const isLanes = request.wanted === 'lanes';
    if (!isLanes && explainedBy === endpoint.name) continue;
    const events = (await stored.episode(digest.id)) as EpisodeEvent[];
    const actions = actionsOf(events);
    if (actions.length === 0 || (isLanes && isPredicted(events))) continue;
    const sent = isLanes
      ? actions.map((_, at) => predictionMessages(observationAt(actions, at)))
      : [questionOn(events).messages];
    due.push(digest.id);
    calls += sent.length;
    for (const messages of sent) {
      const price = costOfCalls(1, [endpoint], messages, header.prices);
      cost = cost === null || price === null ? null : cost + price;
    }
  }
  const estimate = {
    model: describeModel(endpoint),
    offline: false,
    maxCalls: calls,
    maxCost: cost,
  };
  const ids = chosen.map(({ digest }) => digest.id);
  return { dir, stored, header, endpoint, request, ids, due, estimate, questionOn };
}

function choose(
  episodes: readonly Summary[],
  { episode: name, failed }: ExplainRequest,
): Summary[] {
  const named = episodes.filter(({ digest }) => [undefined, digest.id, digest.task].includes(name));
  if (name !== undefined && named.length === 0) {
    const known =
      listOf(
        episodes.map(({ digest }) => digest.id),
        'and',
      ) || 'none';
    throw new SetupError(`The run has no episode "${name}". It has ${known}.`);
  }
  return named.filter(
    ({ digest }) => !isUnfinished(digest) && (!failed || digest.verdict === 'failed'),
  );
}

/** Adds each answer to the run's file as it comes. Gives why there is none, by episode. */
export async function explain(plan: Explaining, access: Access): Promise<Map<string, string>> {
  const { dir, stored, header, endpoint, request, due } = plan;
  const problems = new Map<string, string>();
  if (due.length === 0) return problems;
  demandUnlocked(stored.file);
  const { maxCalls, maxCost, concurrency, wanted } = request;
  if (maxCost !== undefined && plan.estimate.maxCost === null)
    throw new SetupError(
      `The run has no price for ${endpoint.name}, so no limit on cost can be kept.`,
      { remedy: 'limit-calls' },
    );
  const traffic = new Traffic({ maxCalls, maxCost, prices: header.prices }, access.notify);
  const model = await connect(endpoint, access, header.limits?.timeout, traffic);
  const reader = modelReader(endpoint.name, endpoint, model);
  const lookBack = async (events: EpisodeEvent[], signal: AbortSignal): Promise<Amendment> => {
    const { answer, problem } = await reader.ask(plan.questionOn(events), { signal });
    if (!answer) throw new ModelError(problem);
    return { type: 'explained', model: endpoint.name, ...answer };
  };

  // The run is locked only from the first answer on.
  let writer: Promise<RunWriter> | undefined;
  const { signal } = access;
  const atOnce = wanted === 'lanes' ? 1 : concurrency;
  try {
    await inParallel(due, { concurrency: atOnce, signal }, async (episode, signal) => {
      const events = await stored.episode(episode);
      try {
        const own = events as EpisodeEvent[];
        const made = await (wanted === 'lanes'
          ? predict(model, own, { concurrency, signal })
          : lookBack(own, signal));
        writer ??= RunWriter.reopen(dir, stored, []);
        (await writer).amend(events, { ...made, episode });
      } catch (thrown) {
        if (signal.aborted) problems.set(episode, 'It was cancelled.');
        else if (thrown instanceof ModelError) problems.set(episode, thrown.message);
        else throw thrown;
      }
    });
  } finally {
    (await writer?.catch(() => undefined))?.close();
  }
  return problems;
}

async function predict(
  model: ChatModel,
  events: readonly EpisodeEvent[],
  options: { concurrency?: number; signal: AbortSignal },
): Promise<Amendment> {
  const beliefs: Belief[] = [];
  await inParallel(predictions(model, events), options, async ({ source, ask }, signal) => {
    for (const answer of await ask(signal)) beliefs.push({ type: 'belief', source, ...answer });
  });
  if (!beliefs.some(({ team_goal, aligned }) => team_goal ?? aligned))
    throw new ModelError('No answer of the model held a label.');
  return { type: 'predicted', beliefs: beliefs.sort((a, b) => a.action - b.action) };
}
