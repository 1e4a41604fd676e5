import { memoize } from '../../base/data/memoize';
import { count } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import { isOfPrompt } from '../../events/run';
import { demandPrompt } from '../../grading/own-agent';
import type { Comparison } from '../../metrics/compare/comparison';
import { cellOf } from '../../metrics/totals';
import type { Access } from '../../models/access';
import { describeModel } from '../../models/endpoints';
import { Traffic } from '../../models/traffic';
import { concurrencyOf } from '../../runner/outside-state';
import { conditionOf, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import { modelsFor } from '../../runner/run';
import { fingerprintOf, type Scenario, underPrompt } from '../../runner/scenario';
import type { OnEvent } from '../../store/run-writer';
import type { StoredEpisode } from '../../store/stored-episode';
import { compare } from '../compare/compare';
import type { Reopened } from '../locate';
import { replan } from '../replay/replay';
import { playPlan } from '../run';
import { withEdits } from './edits';

/** One pass may be luck. */
const TRIALS_OF_FAILURE = 3;

/** The episodes on which an edit is tested. */
export interface FixTest {
  plan: Plan;
  original: StoredEpisode;
  access: Access;
  /** One limit holds for the proposal and for both runs. */
  traffic: Traffic;
  /** The failing run, if it has played them all on today's suite. Otherwise they are played without the edit too. */
  base?: string;
}

/** The failing episode a few times, and every other task once. */
export async function planTest(reopened: Reopened, maxCalls?: number): Promise<FixTest> {
  const { loaded, stored, source: original, access } = reopened;
  const { overrides, signal } = access;
  const run = await stored.summary();
  const { planned: failing } = await replan(reopened);
  demandPrompt(failing.scenario.source.config);
  const { now } = original.episode.started;
  const all = await planRun(loaded, {}, signal, now ? new Date(now) : undefined);
  const { id } = failing.scenario.task;
  const episodes = [
    ...Array.from({ length: TRIALS_OF_FAILURE }, (_, trial) => ({ ...failing, trial })),
    ...all.episodes.filter(({ scenario }) => scenario.task.id !== id),
  ];
  const plan = { ...all, seed: original.header.seed, episodes };
  const known = new Set(
    run.episodes.flatMap(({ digest, fingerprint }) =>
      digest.verdict === 'ungraded' ? [] : `${cellOf(digest)} ${fingerprint}`,
    ),
  );
  const isKnown = (planned: PlannedEpisode) =>
    known.has(
      `${cellOf({ id: '', ...conditionOf(planned) })} ${fingerprintOf(plan.suite, planned.scenario.task)}`,
    );
  const [then, today] = [run.header.models, modelsFor(plan, overrides)].map(
    ({ agent = 'offline' }) => describeModel(agent),
  );
  const serves =
    isOfPrompt(run.header) && !run.header.replay && then === today && episodes.every(isKnown);
  const traffic = new Traffic({ maxCalls }, access.notify);
  return { plan, original, access, traffic, ...(serves && { base: original.header.id }) };
}

export function showTest({ plan, base }: FixTest): string {
  const both = base ? '' : ', each with and without the edit';
  return `The test plays ${count(plan.episodes.length, 'episode')} of ${count(plan.scenarios.length, 'task')}${both}.`;
}

/** Plays and stores the test, and compares its two runs. The prompt's files are not touched. */
export async function runTest(
  { plan, base, access, traffic }: FixTest,
  proposal: Proposal,
  onEvent: OnEvent,
): Promise<Comparison & { stopped?: string }> {
  // Settled here, so that two runs do not both say why.
  const concurrency = concurrencyOf(plan.suite, plan.episodes.length, access);
  const played = async (one: Plan) =>
    (await playPlan(one, { ...access, traffic, concurrency, onEvent })).header.id;
  const prompt = withEdits(plan.suite.prompt, proposal);
  const edited = memoize((scenario: Scenario) => underPrompt(scenario, prompt));
  const before = base ?? (await played(plan));
  access.signal.throwIfAborted();
  const after = await played({
    ...plan,
    suite: { ...plan.suite, prompt },
    scenarios: plan.scenarios.map(edited),
    episodes: plan.episodes.map((planned) => ({ ...planned, scenario: edited(planned.scenario) })),
    purpose: { proposal: { ...proposal, base: before } },
  });
  return { ...(await compare(plan.dir, { before, after })), stopped: traffic.meter.stopped };
}
