import { memoize } from '../../base/data/memoize';
import { count, sentence } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import type { Variations } from '../../events/header';
import { isOfTasks } from '../../events/run';
import { demandPrompt } from '../../grading/own-agent';
import type { Comparison } from '../../metrics/compare/comparison';
import type { RunSummary } from '../../metrics/ledger';
import { cellOf } from '../../metrics/totals';
import type { Access } from '../../models/access';
import { type ChatMessage, ModelError, Stopped } from '../../models/chat-model';
import { connect } from '../../models/connect';
import { chooseReviewer, describeAgent } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { concurrencyOf } from '../../runner/concurrency';
import { fingerprintOf } from '../../runner/header';
import { modelsFor } from '../../runner/models';
import { conditionOf, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import { type Scenario, underPrompt } from '../../runner/scenario';
import type { OnEvent } from '../../store/run-writer';
import type { StoredEpisode } from '../../store/stored-episode';
import { compare } from '../compare/compare';
import type { Reopened } from '../locate';
import { replan } from '../replay/replay';
import { playPlan } from '../run';
import { withEdits } from './edits';
import { MAX_VARIATIONS, variationMessages } from './prompt';
import { customerOf, resultOf, variationsIn } from './variations';

/** One pass may be luck. */
const TRIALS_OF_FAILURE = 3;

/** The episodes on which an edit is tested. */
export interface FixTest {
  plan: Plan;
  /** The failed episode, as today's suite has it. */
  failing: PlannedEpisode;
  original: StoredEpisode;
  access: Access;
  /** One limit holds for the proposal, the variations and every run. */
  traffic: Traffic;
  /** The failing run, if it has played them all on today's suite. Otherwise they are played without the edit too. */
  base?: string;
}

/** The failing episode a few times, and every other task once. */
export async function planTest(reopened: Reopened, maxCalls?: number): Promise<FixTest> {
  const { loaded, stored, original, access } = reopened;
  const { overrides, signal } = access;
  const run = await stored.summary();
  const { planned: failing } = await replan(reopened);
  demandPrompt(failing.scenario.suite.config);
  const { now } = original.episode.started;
  const all = await planRun(loaded, {}, signal, now ? new Date(now) : undefined);
  const { id } = failing.scenario.task;
  const episodes = [
    ...Array.from({ length: TRIALS_OF_FAILURE }, (_, trial) => ({ ...failing, trial })),
    ...all.episodes.filter(({ scenario }) => scenario.task.id !== id),
  ];
  // The failing task may be one that is skipped.
  const scenarios = [failing.scenario, ...all.scenarios.filter(({ task }) => task.id !== id)];
  const leftOut = all.leftOut?.filter(({ task }) => task !== id);
  const plan = { ...all, seed: original.header.seed, scenarios, episodes, leftOut };
  const known = new Set(
    run.episodes.flatMap(({ digest }) =>
      digest.verdict === 'ungraded' ? [] : `${cellOf(digest)} ${digest.fingerprint}`,
    ),
  );
  const isKnown = (planned: PlannedEpisode) =>
    known.has(`${cellOf(conditionOf(planned))} ${fingerprintOf(planned)}`);
  const [then, today] = [run.header.models, modelsFor(plan, overrides)].map(describeAgent);
  const serves = isOfTasks(run.header) && then === today && episodes.every(isKnown);
  const traffic = new Traffic({ maxCalls }, access.notify);
  return { plan, failing, original, access, traffic, ...(serves && { base: original.header.id }) };
}

export function showTest({ plan, base }: FixTest): string {
  const both = base ? '' : ', each with and without the edit';
  return `The test plays ${count(plan.episodes.length, 'episode')} of ${count(plan.scenarios.length, 'task')}${both}. It also plays up to ${MAX_VARIATIONS} new variations of the failure, with and without.`;
}

export async function ask({ plan, access, traffic }: FixTest, messages: ChatMessage[]) {
  const { models, limits } = plan.suite.config;
  const endpoint = chooseReviewer(models, access.overrides, 'A fix');
  const model = await connect(endpoint, access, limits.timeout, traffic);
  const { text } = await model.complete({ messages, tools: [] }, { signal: access.signal });
  return { model: endpoint.name, text };
}

/** Plays and stores the test, and compares its two runs of the suite. The prompt's files are not touched. */
export async function runTest(
  test: FixTest,
  proposal: Proposal,
  onEvent: OnEvent,
): Promise<Comparison & { stopped?: string }> {
  const { plan, base, access, traffic } = test;
  // Settled here, so that the runs do not all say why.
  const concurrency = concurrencyOf(plan.suite, plan.episodes.length, access);
  const prompt = withEdits(plan.suite.prompt, proposal);
  const edited = memoize((scenario: Scenario) => underPrompt(scenario, prompt));
  const play = (one: Plan) => {
    access.signal.throwIfAborted();
    return playPlan(one, { ...access, traffic, concurrency, onEvent });
  };
  const playEdited = (one: Plan) =>
    play({
      ...one,
      suite: { ...one.suite, prompt },
      scenarios: one.scenarios.map(edited),
      // Readers see the prompt as it was, so that an edit cannot excuse what it fails to prevent.
      episodes: one.episodes.map((planned) => ({
        ...planned,
        scenario: edited(planned.scenario),
        gradedAs: planned.scenario,
      })),
    });
  const before = base ?? (await play(plan)).header.id;
  const variations = await tryVariations(test, play, playEdited);
  const purpose = { proposal: { ...proposal, base: before, variations } };
  const after = (await playEdited({ ...plan, purpose })).header.id;
  return { ...(await compare(plan.dir, { before, after })), stopped: traffic.meter.stopped };
}

type Play = (plan: Plan) => Promise<RunSummary>;

async function tryVariations(test: FixTest, play: Play, playEdited: Play): Promise<Variations> {
  const { failing, original, access } = test;
  const asked = await ask(test, variationMessages(failing.scenario, original)).catch((thrown) => {
    if (thrown instanceof ModelError) return thrown;
    throw thrown;
  });
  if (asked instanceof ModelError) {
    // A request that is refused outright would be refused again, as a model's nonsense would come again.
    const mayPass = asked.recovery || asked instanceof Stopped;
    return { tried: [], problem: sentence(asked.message), ...(mayPass && { unwritten: true }) };
  }
  const scenarios = await variationsIn(asked.text, failing.scenario, access.signal);
  if (scenarios.length === 0)
    return { tried: [], problem: `${asked.model} wrote none that could be used.` };

  const episodes = scenarios.map((scenario) => ({ ...failing, scenario, trial: 0 }));
  const plan = { ...test.plan, scenarios, episodes };
  const before = await play({ ...plan, purpose: { varied: {} } });
  const after = await playEdited({ ...plan, purpose: { varied: { base: before.header.id } } });
  const tried = scenarios.map(({ task }) => {
    const own = (run: RunSummary) => run.episodes.find(({ digest }) => digest.task === task.id);
    const result = resultOf(original.summary, own(before), own(after));
    return { task: task.id, customer: customerOf(task), ...result };
  });
  return { tried, runs: { before: before.header.id, after: after.header.id } };
}
