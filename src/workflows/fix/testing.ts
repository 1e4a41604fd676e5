import { memoize } from '../../base/data/memoize';
import { count } from '../../base/text/wording';
import type { Proposal, RunEvent } from '../../events/events';
import { isOfPrompt } from '../../events/run';
import { demandPrompt } from '../../grading/own-agent';
import type { RunSummary } from '../../metrics/ledger';
import type { Summary } from '../../metrics/summary';
import { cellOf } from '../../metrics/totals';
import { describeModel, type Overrides } from '../../models/endpoints';
import { concurrencyOf } from '../../runner/outside-state';
import { conditionOf, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import { modelsFor, type RunOptions, runPlan } from '../../runner/run';
import { fingerprintOf, type Scenario, underPrompt } from '../../runner/scenario';
import { storeRun } from '../../store/run-writer';
import type { StoredEpisode } from '../../store/stored-episode';
import type { LoadedSuite } from '../../suite/suite';
import { planAgain } from '../replay/plan';
import { withEdits } from './edits';

/** One pass may be luck. */
const TRIALS_OF_FAILURE = 3;

/** The episodes on which an edit is tested. */
export interface FixTest {
  plan: Plan;
  /** The failing run, if it has played them all on today's suite. Otherwise they are played without the edit too. */
  base?: string;
}

/** The failing episode a few times, and every other task once. */
export async function planTest(
  loaded: LoadedSuite,
  source: StoredEpisode,
  run: RunSummary,
  { overrides, signal }: { overrides: Overrides; signal: AbortSignal },
): Promise<FixTest> {
  const { planned: failing } = await planAgain(loaded, source, signal);
  demandPrompt(failing.scenario.source.config);
  const { now } = source.episode.started;
  const all = await planRun(loaded, {}, signal, now ? new Date(now) : undefined);
  const { id } = failing.scenario.task;
  const episodes = [
    ...Array.from({ length: TRIALS_OF_FAILURE }, (_, trial) => ({ ...failing, trial })),
    ...all.episodes.filter(({ scenario }) => scenario.task.id !== id),
  ];
  const plan = { ...all, episodes };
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
  return { plan, ...(serves && { base: source.header.id }) };
}

export function showTest({ plan, base }: FixTest): string {
  const both = base ? '' : ', each with and without the edit';
  return `The test plays ${count(plan.episodes.length, 'episode')} of ${count(plan.scenarios.length, 'task')}${both}.`;
}

/** Plays and stores the test, and gives the ids of the runs to compare. The prompt's files are not touched. */
export async function runTest(
  { plan, base }: FixTest,
  proposal: Proposal,
  options: Omit<RunOptions, 'emit'>,
  onEvent: (event: RunEvent, summary: Summary | undefined) => void,
): Promise<{ before: string; after: string }> {
  // Settled here, so that two runs do not both say why.
  const concurrency = concurrencyOf(plan.suite, plan.episodes.length, options);
  const played = async (one: Plan) =>
    (await storeRun(plan.dir, (emit) => runPlan(one, { ...options, concurrency, emit }), onEvent))
      .run.header.id;
  const prompt = withEdits(plan.suite.prompt, proposal);
  const edited = memoize((scenario: Scenario) => underPrompt(scenario, prompt));
  const before = base ?? (await played(plan));
  options.signal.throwIfAborted();
  const after = await played({
    ...plan,
    suite: { ...plan.suite, prompt },
    scenarios: plan.scenarios.map(edited),
    episodes: plan.episodes.map((planned) => ({ ...planned, scenario: edited(planned.scenario) })),
    purpose: { proposal: { ...proposal, base: before } },
  });
  return { before, after };
}
