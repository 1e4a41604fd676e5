import { setImmediate as breathe } from 'node:timers/promises';
import { randomFrom } from '../../base/data/random';
import { overlaps } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import type { Mutation } from '../../events/guard';
import { demandPrompt } from '../../grading/own-agent';
import { gradingOf } from '../../grading/stored';
import type { Access } from '../../models/access';
import { describeAgent, endpointsOf, OFFLINE } from '../../models/endpoints';
import { costOfCalls } from '../../models/prices';
import type { EpisodeOptions } from '../../runner/conversation';
import { playDry } from '../../runner/episode';
import { modelsFor } from '../../runner/models';
import { type PlannedEpisode, planRun } from '../../runner/plan';
import { type Scenario, toolsOf, underPrompt } from '../../runner/scenario';
import { storeMutation } from '../../store/notes';
import type { LoadedSuite } from '../../suite/suite';
import { type Candidate, candidatesOf, without } from '../blame/sentences';
import { CONVERSATION, describeModels, openSearch } from '../search';
import { coverageOf, taskPrintsOf } from './cover';
import { CLEARING, type Findings, findGuards, Ungradable } from './guards';
import type { Mutated, MutationEstimate } from './wording';

const USUAL_CALLS = 2000;
const MAX_UNGRADED_IN_A_ROW = 8;
const OWN_AGENT =
  'Whatever your agent does by itself, it does in each episode, with parts of its prompt missing.';
const SERVED = 'No MCP tool is called: a call that has no mock is taken to succeed.';

export interface MutationRequest {
  maxCalls?: number;
  concurrency?: number;
  seed?: number;
}

interface MutationProgress {
  episodes: number;
  calls: number;
  guarded: number;
}

type MutationPlan = Awaited<ReturnType<typeof prepareMutation>>;

/** Settles what would be left out and played, before any call is made. It goes on from what is stored, and starts again once all is settled. */
export async function prepareMutation(
  loaded: LoadedSuite,
  { maxCalls = USUAL_CALLS, concurrency, seed = 0 }: MutationRequest,
  access: Access,
) {
  const plan = await planRun(loaded, {}, access.signal);
  const { config, prompt } = plan.suite;
  demandPrompt(config);
  // A search asks for no second opinion or mental model, so they have no part in its price.
  const { mind: _, judges, ...players } = modelsFor(plan, access.overrides);
  const models = { ...players, judges: judges?.slice(0, 1) };
  const agent = describeAgent(models);
  const { sentences: all } = await coverageOf(loaded, { model: agent });
  if (all.length === 0) throw new SetupError('The prompt has no sentence to leave out.');
  const unsettled = all.filter(({ model }) => !model);
  const open = unsettled.length > 0 ? unsettled : all;

  const candidates = candidatesOf(prompt);
  const known = new Map(
    open.map((one) => [
      candidates.find(({ location }) => overlaps(location, one)) as Candidate,
      one,
    ]),
  );
  const sentences = [...known.keys()];
  const concerning = (task: string, key: 'tasks' | 'appliedIn') =>
    sentences.filter((one) => known.get(one)?.[key].includes(task));
  const links = new Map(plan.scenarios.map(({ task: { id } }) => [id, concerning(id, 'tasks')]));
  // What one task is found to need, no later one has to be tried without.
  const tasks = [...links.keys()]
    .map((id) => ({ id, applied: concerning(id, 'appliedIn').length }))
    .sort((a, b) => b.applied - a.applied)
    .map(({ id }) => id);

  const first = plan.scenarios[0] as Scenario;
  const sent = [first.prompt.text, toolsOf(first, 'agent'), CONVERSATION];
  const callers = endpointsOf(models);
  const estimate: MutationEstimate = {
    sentences: open.length,
    settled: all.length - open.length,
    tasks: tasks.length,
    episodes:
      tasks.length * (CLEARING.all + 2 * CLEARING.half) +
      [...links.values()].flat().length * CLEARING.linked,
    model: describeModels([models.agent ?? OFFLINE, ...callers]),
    offline: models.agent === OFFLINE,
    maxCalls: callers.length > 0 ? maxCalls : 0,
    maxCost: costOfCalls(maxCalls, callers, sent, config.prices),
    warnings: [
      ...(config.agent && models.agent !== OFFLINE ? [OWN_AGENT] : []),
      ...(plan.scenarios.some(hasServedTools) ? [SERVED] : []),
    ],
  };
  const trial = { sentences, tasks, links };
  return { loaded, plan, models, trial, seed, access: { ...access, concurrency }, estimate };
}

const hasServedTools = ({ task }: Scenario) => task.tools.some(({ served }) => served);

/** Plays the tasks afresh with sentences left out, and stores what that settles. */
export async function mutate(
  prepared: MutationPlan,
  onProgress: (progress: MutationProgress) => void = () => {},
): Promise<Mutated> {
  const { loaded, plan, models, trial, seed, access, estimate } = prepared;
  const { meter, options, inTurn, spent } = await openSearch(
    { ...plan, seed },
    models,
    access,
    estimate,
  );

  const findings: Findings = { guards: new Map(), failing: new Map(), ungraded: new Map() };
  const byTask = new Map(plan.episodes.map((one) => [one.scenario.task.id, one]));
  const ungraded = new Map<string, string[]>();
  const whyStopped = () => meter.whyStopped(access.signal);
  let episodes = 0;
  const passes = async (task: string, leftOut: ReadonlySet<Candidate>): Promise<boolean> => {
    // Offline episodes never wait for anything, so a cancellation could not otherwise get in.
    await breathe();
    const reasons = ungraded.get(task) ?? [];
    if (whyStopped()) throw meter.refusal();
    if (reasons.length >= MAX_UNGRADED_IN_A_ROW) throw new Ungradable(reasons.at(-1));
    const planned = { ...(byTask.get(task) as PlannedEpisode), trial: episodes++ };
    const { verdict, reason = '' } = await gradeWithout([...leftOut], planned, options);
    // What the limit cut short can only have failed or be ungraded, so it must not count.
    if (whyStopped()) throw meter.refusal();
    onProgress({ episodes, calls: meter.calls, guarded: findings.guards.size });
    ungraded.set(task, verdict === 'ungraded' ? [...(ungraded.get(task) ?? []), reason] : []);
    return verdict === 'ungraded' ? passes(task, leftOut) : verdict === 'passed';
  };

  const asked: Promise<boolean>[] = [];
  const queued = (task: string, leftOut: ReadonlySet<Candidate>) => {
    const answer = inTurn(passes, task, leftOut);
    asked.push(answer);
    return answer;
  };
  const search = { ...trial, passes: queued, random: randomFrom('cover', seed) };
  const stopped = await findGuards(search, findings).catch(
    (thrown) => whyStopped() ?? Promise.reject(thrown),
  );
  // Calls that are under way are paid for, so they are counted.
  await Promise.allSettled(asked);

  const { guards, failing } = findings;
  for (const task of failing.keys()) {
    if (!hasServedTools((byTask.get(task) as PlannedEpisode).scenario)) continue;
    findings.ungraded.set(
      task,
      'It fails with the whole prompt, perhaps for want of its MCP tools. Give them mocks.',
    );
    failing.delete(task);
  }
  // A task that was not played may need any sentence. One that fails anyway cannot vouch for its own.
  const isWhole =
    !stopped &&
    findings.ungraded.size + plan.skipped.length === 0 &&
    failing.size < trial.tasks.length;
  const untried = [...failing.keys()].flatMap((task) => trial.links.get(task) ?? []);
  const note: Mutation = {
    model: describeAgent(models),
    offline: estimate.offline,
    tasks: taskPrintsOf(loaded),
    sentences: trial.sentences
      .filter((one) => guards.has(one) || (isWhole && !untried.includes(one)))
      .map((one) => ({ ...one.location, guard: guards.get(one) })),
  };
  storeMutation(plan.dir, note);
  const mutations = estimate.settled > 0 ? undefined : [note];
  return {
    ...(await coverageOf(loaded, { model: note.model, mutations })),
    unsettled: trial.sentences.length - note.sentences.length,
    ...(stopped && { stopped }),
    failing: [...failing].map(([task, rate]) => ({ task, ...rate })),
    ungraded: [...findings.ungraded].map(([task, reason]) => ({ task, reason })),
    skipped: plan.skipped,
    episodes,
    ...spent(),
    model: estimate.model,
  };
}

/** Only the agent misses the sentences. A reader that missed them too would excuse it. */
async function gradeWithout(
  leftOut: readonly Candidate[],
  planned: PlannedEpisode,
  options: EpisodeOptions,
) {
  const { scenario: gradedAs } = planned;
  const scenario = underPrompt(gradedAs, without(gradedAs.suite.prompt, leftOut));
  return gradingOf(await playDry({ ...planned, scenario, gradedAs }, options)).grade;
}
