import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fingerprint } from '../../base/data/fingerprint';
import { asText, child, isList } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { findQuote } from '../../base/text/finding';
import { SetupError, writing } from '../../base/text/setup-error';
import { count, excerpt, sentence } from '../../base/text/wording';
import { blamesOf } from '../../events/blame';
import type { Proposal } from '../../events/events';
import { isOfTasks } from '../../events/run';
import { demandPrompt } from '../../grading/own-agent';
import type { Comparison } from '../../metrics/compare/comparison';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import { cellOf } from '../../metrics/totals';
import type { Access } from '../../models/access';
import { connect } from '../../models/connect';
import { chooseReviewer, describeAgent } from '../../models/endpoints';
import { jsonIn } from '../../models/json-reply';
import { Traffic } from '../../models/traffic';
import { withoutSecrets } from '../../prompt/secrets';
import { concurrencyOf } from '../../runner/concurrency';
import { fingerprintOf } from '../../runner/header';
import { conditionOf, type Plan, type PlannedEpisode, planRun } from '../../runner/plan';
import { modelsFor } from '../../runner/run';
import { type Scenario, underPrompt } from '../../runner/scenario';
import { readBlames } from '../../store/notes';
import { replaceFile } from '../../store/replace-file';
import type { OnEvent } from '../../store/run-writer';
import { StoredRuns } from '../../store/runs';
import type { StoredEpisode } from '../../store/stored-episode';
import { loadSuite } from '../../suite/load';
import { compare } from '../compare/compare';
import type { Reopened } from '../locate';
import { replan } from '../replay/replay';
import { playPlan } from '../run';
import { withEdits } from './edits';
import { fixMessages } from './prompt';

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
  const plan = { ...all, seed: original.header.seed, episodes };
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
  return { plan, original, access, traffic, ...(serves && { base: original.header.id }) };
}

export function showTest({ plan, base }: FixTest): string {
  const both = base ? '' : ', each with and without the edit';
  return `The test plays ${count(plan.episodes.length, 'episode')} of ${count(plan.scenarios.length, 'task')}${both}.`;
}

/** Asks a model for an edit that would prevent a failure. It is told any cause that has been measured. */
export async function propose({ plan, original, access, traffic }: FixTest): Promise<Proposal> {
  const { dir, suite } = plan;
  const { header, episode, summary } = original;
  const { overrides, signal } = access;
  if (summary.outcome.verdict !== 'failed')
    throw new SetupError(`${episode.id} did not fail, so there is nothing to fix.`);
  const endpoint = chooseReviewer(suite.config.models, overrides, 'A fix');
  const model = await connect(endpoint, access, suite.config.limits.timeout, traffic);
  const files = withoutSecrets(suite.prompt);
  const { causes = [] } = blamesOf(await readBlames(dir), header, summary.digest)[0] ?? {};
  const fileWith = (words: string) =>
    files.find(({ file, text }) => findQuote(file, text, words))?.file;
  const stillThere = causes.filter(({ text }) => fileWith(text));
  const messages = fixMessages(files, original, stillThere);
  const { text } = await model.complete({ messages, tools: [] }, { signal });

  const answer = jsonIn(text);
  const given = child(answer, 'edits');
  const useless = (why: string) =>
    new SetupError(`${endpoint.name} ${why} It said: ${excerpt(text) || 'nothing'}`);
  if (!isList(given)) throw useless('gave no list of edits.');
  const edits = given.map((edit) => {
    const [find = '', replace] = ['find', 'replace'].map((key) => child(edit, key));
    if (typeof find !== 'string' || typeof replace !== 'string')
      throw useless('gave an edit without "find" and "replace".');
    const file = find.trim() ? fileWith(find) : files.at(-1)?.file;
    if (!file) throw useless('would replace words that are not in the prompt.');
    return { file, find, replace };
  });
  const edited = withEdits(suite.prompt, { edits });
  if (edited.every((file, at) => file.text.trim() === suite.prompt[at]?.text.trim()))
    throw useless('would change nothing.');
  return {
    model: endpoint.name,
    task: episode.started.task ?? '',
    result: fingerprint(edited),
    reason: sentence(excerpt(asText(child(answer, 'reason') ?? 'It gave no reason'), 400)),
    edits,
  };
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

/** Makes the edits that a run tested, in the prompt's files, which keep their line ends. Gives those that changed. */
export async function accept(dir: string, run: string | undefined) {
  const { id, proposal } = (await (await new StoredRuns().find(dir, run)).summary()).header;
  if (!proposal) throw new SetupError(`Run ${id} tested no edit.`, { remedy: 'propose-fix' });
  const { prompt } = await loadSuite(dir);
  const after = withEdits(prompt, proposal);
  const changed = after.filter(({ text }, at) => text !== prompt[at]?.text);
  for (const { file, text } of changed) {
    const path = resolve(dir, file);
    writing(path, () => {
      const isCrlf = readFileSync(path, 'utf8').includes('\r');
      replaceFile(path, isCrlf ? text.replaceAll('\n', '\r\n') : text);
    });
  }
  return {
    files: changed.map(({ file }) => file),
    promptDiff: promptDiff({ before: prompt, after }),
  };
}
