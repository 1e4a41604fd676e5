import { SetupError } from '../../base/text/setup-error';
import { count, listOf } from '../../base/text/wording';
import type { Amendment, EpisodeEvent } from '../../events/events';
import { absorb, emptyRun } from '../../events/run';
import { actionsOf, observationAt } from '../../metrics/mind/actions';
import { predictedIn } from '../../metrics/mind/beliefs';
import { predictionMessages } from '../../metrics/mind/prompt';
import type { Summary } from '../../metrics/summary';
import { isUnfinished } from '../../metrics/unfinished';
import type { Access } from '../../models/access';
import { ModelError } from '../../models/chat-model';
import { connect } from '../../models/connect';
import { describeModel } from '../../models/endpoints';
import { type Budget, CANCELLED } from '../../models/meter';
import { costOfCalls } from '../../models/prices';
import { Traffic } from '../../models/traffic';
import { predictions } from '../../runner/beliefs';
import { inParallel } from '../../runner/concurrency';
import { modelReader } from '../../runner/readers';
import { readScore } from '../../store/exams';
import { RunWriter } from '../../store/run-writer';
import type { StoredRun } from '../../store/stored-run';
import type { Explainer, Insight } from './models';
import { hindsightQuestion } from './question';

export interface ExplainRequest extends Omit<Budget, 'prices'> {
  wanted: Insight;
  /** An episode's id, or a task's. Default: all. */
  episode?: string;
  failed?: boolean;
  concurrency?: number;
}

type Work = (
  events: EpisodeEvent[],
  keep: (made: Amendment) => void,
  signal: AbortSignal,
) => Promise<void>;

type Explaining = Awaited<ReturnType<typeof prepareExplain>>;

/** What is left to ask about a run's episodes, and what that would cost. */
export async function prepareExplain(
  dir: string,
  stored: StoredRun,
  endpoint: Explainer | undefined,
  request: ExplainRequest,
) {
  const { header, episodes } = await stored.summary();
  if (!endpoint) {
    const remedy = header.recorded ? 'name-judge-of-logs' : 'name-model';
    throw new SetupError('It takes a model to read what each side believed.', { remedy });
  }
  if (endpoint.sitsExam && (await readScore(dir, endpoint))?.passed === false)
    throw new SetupError(`${endpoint.name} failed the exam for readers.`, { remedy: 'name-model' });
  const chosen = choose(episodes, request);
  const { prompt: files } = await stored.opening();
  const run = emptyRun(header);
  // A scored file tells each prompt just before the first episode that has it.
  for await (const event of stored.events())
    if (!('episode' in event)) absorb(run, event);
    else if (!header.recorded) break;
  const promptOf = ([started]: readonly EpisodeEvent[]) =>
    (started?.type === 'started' && run.prompts.get(started.prompt)?.text) || '';
  const questionOn = (events: readonly EpisodeEvent[]) =>
    hindsightQuestion(events, promptOf(events), files);

  const due: string[] = [];
  let [calls, cost]: [number, number | null] = [0, 0];
  for (const { digest, explainedBy } of chosen) {
    const isLanes = request.wanted === 'lanes';
    if (!isLanes && explainedBy === endpoint.name) continue;
    const events = (await stored.episode(digest.id)) as EpisodeEvent[];
    const actions = actionsOf(events);
    const known = predictedIn(events);
    const sent = isLanes
      ? actions.flatMap(({ event }, at) =>
          known.has(event) ? [] : [predictionMessages(observationAt(actions, at))],
        )
      : [questionOn(events).messages];
    if (actions.length === 0 || sent.length === 0) continue;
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
  return { dir, stored, header, endpoint, request, ids, due, estimate, promptOf, questionOn };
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

/** Adds each answer to the run's file as it comes. `problems` has why there is none, by episode. */
export async function explain(plan: Explaining, access: Access) {
  const { dir, stored, header, endpoint, request, due } = plan;
  const { maxCalls, maxCost, concurrency, wanted } = request;
  const problems = new Map<string, string>();
  if (due.length === 0) return { problems, spent: { calls: 0, cost: 0 } };
  if (maxCost !== undefined && plan.estimate.maxCost === null)
    throw new SetupError(
      `The run has no price for ${endpoint.name}, so no limit on cost can be kept.`,
      { remedy: 'limit-calls' },
    );
  const traffic = new Traffic({ maxCalls, maxCost, prices: header.prices }, access.notify);
  const model = await connect(endpoint, access, header.limits?.timeout, traffic);
  const reader = modelReader(endpoint.name, endpoint, model);

  const lookBack: Work = async (events, keep, signal) => {
    const { answer, problem } = await reader.ask(plan.questionOn(events), { signal });
    if (!answer) throw new ModelError(problem);
    keep({ type: 'explained', model: endpoint.name, ...answer });
  };
  const predict: Work = async (events, keep, signal) => {
    const known = predictedIn(events);
    const open = predictions(model, events, plan.promptOf(events)).filter(
      ({ action }) => !known.has(action),
    );
    const beliefs = [...known.values()];
    try {
      await inParallel(open, { concurrency, signal }, async ({ source, ask }, signal) => {
        for (const answer of await ask(signal)) beliefs.push({ type: 'belief', source, ...answer });
      });
      signal.throwIfAborted();
    } finally {
      // What was paid for is kept, and the next try asks only for the rest.
      beliefs.sort((a, b) => a.action - b.action);
      if (beliefs.length > known.size) keep({ type: 'predicted', beliefs });
    }
    const blank = beliefs.length - predictedIn(beliefs).size;
    if (blank > 0) throw new ModelError(`The model gave no label for ${count(blank, 'action')}.`);
  };

  const [work, atOnce] = wanted === 'lanes' ? [predict, 1] : [lookBack, concurrency];
  const writer = await RunWriter.reopen(dir, stored, []);
  for (const episode of due) problems.set(episode, CANCELLED);
  try {
    await inParallel(
      due,
      { concurrency: atOnce, signal: access.signal },
      async (episode, signal) => {
        const events = await stored.episode(episode);
        try {
          const keep = (made: Amendment) => writer.amend(events, { ...made, episode });
          await work(events as EpisodeEvent[], keep, signal);
          problems.delete(episode);
        } catch (thrown) {
          if (signal.aborted) return;
          if (!(thrown instanceof ModelError)) throw thrown;
          problems.set(episode, thrown.message);
        }
      },
    );
  } finally {
    writer.close();
  }
  const { calls, cost } = traffic.meter;
  return { problems, spent: { calls, cost } };
}
