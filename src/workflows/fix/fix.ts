import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fingerprint } from '../../base/data/fingerprint';
import { asText, child, isList, type Json } from '../../base/data/json';
import { memoize } from '../../base/data/memoize';
import { findQuote } from '../../base/text/finding';
import { SetupError, writing } from '../../base/text/setup-error';
import { count, excerpt, sentence } from '../../base/text/wording';
import { blamesOf } from '../../events/blame';
import type { Proposal } from '../../events/events';
import type { Variations } from '../../events/header';
import { isOfTasks } from '../../events/run';
import type { Objection } from '../../formats/panel-messages';
import { demandPrompt } from '../../grading/own-agent';
import type { Comparison } from '../../metrics/compare/comparison';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import type { RunSummary } from '../../metrics/ledger';
import { cellOf } from '../../metrics/totals';
import type { Access } from '../../models/access';
import { type ChatMessage, ModelError, Stopped } from '../../models/chat-model';
import { connect } from '../../models/connect';
import { chooseReviewer, describeAgent } from '../../models/endpoints';
import { jsonIn } from '../../models/json-reply';
import { Traffic } from '../../models/traffic';
import { findPlaceholders } from '../../prompt/placeholders';
import { MASK, withoutSecrets } from '../../prompt/secrets';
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
import { sentenceOf } from '../../suite/load-rules';
import { compare } from '../compare/compare';
import type { Reopened } from '../locate';
import { replan } from '../replay/replay';
import { playPlan } from '../run';
import { withEdits } from './edits';
import { fixMessages, MAX_VARIATIONS, variationMessages } from './prompt';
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
  return { plan, failing, original, access, traffic, ...(serves && { base: original.header.id }) };
}

export function showTest({ plan, base }: FixTest): string {
  const both = base ? '' : ', each with and without the edit';
  return `The test plays ${count(plan.episodes.length, 'episode')} of ${count(plan.scenarios.length, 'task')}${both}. It also plays up to ${MAX_VARIATIONS} new variations of the failure, with and without.`;
}

/** Asks a model for an edit that would prevent a failure, or else why the test is wrong. It is told any cause that has been measured. */
export async function propose(
  test: FixTest,
): Promise<
  { proposal: Proposal; objection?: undefined } | { proposal?: undefined; objection: Objection }
> {
  const { dir, suite } = test.plan;
  const { header, episode, summary } = test.original;
  if (summary.outcome.verdict !== 'failed')
    throw new SetupError(`${episode.id} did not fail, so there is nothing to fix.`);
  const files = withoutSecrets(suite.prompt);
  const { causes = [] } = blamesOf(await readBlames(dir), header, summary.digest)[0] ?? {};
  const fileWith = (words: string) =>
    files.find(({ file, text }) => findQuote(file, text, words))?.file;
  const stillThere = causes.filter(({ text }) => fileWith(text));
  const { model, text } = await ask(
    test,
    fixMessages(test.failing.scenario, test.original, stillThere),
  );

  const answer = jsonIn(text);
  const given = child(answer, 'edits');
  const useless = (why: string) =>
    new SetupError(`${model} ${why} It said: ${excerpt(text) || 'nothing'}`);
  const why = asText(child(answer, 'reason') ?? '').trim();
  const reason = sentence(excerpt(why || 'It gave no reason', 400));
  if (child(answer, 'test_is_wrong') === true) {
    if (!why) throw useless('holds the test to be wrong, but gave no reason.');
    return { objection: { model, reason, ...accusedIn(test, child(answer, 'rule')) } };
  }
  if (!isList(given)) throw useless('gave no list of edits.');
  const edits = given.map((edit) => {
    const [find = '', replace] = ['find', 'replace'].map((key) => child(edit, key));
    if (typeof find !== 'string' || typeof replace !== 'string')
      throw useless('gave an edit without "find" and "replace".');
    const file = find.trim() ? fileWith(find) : files.at(-1)?.file;
    if (!file) throw useless('would replace words that are not in the prompt.');
    const madeUp = [
      MASK,
      ...findPlaceholders(replace).flatMap(({ kind, start, end }) =>
        kind === 'double' ? replace.slice(start, end) : [],
      ),
    ].find(
      (part) => replace.includes(part) && !suite.prompt.some(({ text }) => text.includes(part)),
    );
    if (madeUp) throw useless(`would write ${madeUp}, which nothing fills in.`);
    return { file, find, replace };
  });
  const edited = withEdits(suite.prompt, { edits });
  if (edited.every((file, at) => file.text.trim() === suite.prompt[at]?.text.trim()))
    throw useless('would change nothing.');
  const after = { prompt: edited, rules: suite.rules };
  const unquoted = suite.rules.flatMap(({ id }) =>
    sentenceOf(suite, id) && !sentenceOf(after, id) ? id : [],
  );
  const task = episode.started.task ?? '';
  const result = fingerprint(edited);
  return {
    proposal: { model, task, result, reason, edits, ...(unquoted.length > 0 && { unquoted }) },
  };
}

async function ask({ plan, access, traffic }: FixTest, messages: ChatMessage[]) {
  const { models, limits } = plan.suite.config;
  const endpoint = chooseReviewer(models, access.overrides, 'A fix');
  const model = await connect(endpoint, access, limits.timeout, traffic);
  const { text } = await model.complete({ messages, tools: [] }, { signal: access.signal });
  return { model: endpoint.name, text };
}

/** The broken rule that was named, or else the expectation that failed. With no such expectation, it can only be a rule. */
function accusedIn({ plan, failing, original }: FixTest, named: Json | undefined) {
  const { violations, checks } = original.summary.outcome;
  const { task } = failing.scenario;
  const broken = plan.suite.rules.filter(({ id }) => violations.some(({ rule }) => rule === id));
  const { place } =
    checks.find(({ holds, place }) => holds === false && !place.startsWith('keeps.')) ?? {};
  const rule = broken.find(({ id }) => id === named) ?? (place ? undefined : broken[0]);
  const { file, line } = rule?.location ?? task.places[place ?? ''] ?? task.location;
  return { task: task.id, ...(rule ? { rule: rule.id } : { place }), file, line };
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

/** Makes the edits that a run tested, in the prompt's files, which keep their line ends. Gives those that changed, and the test if its runs are still there. */
export async function accept(dir: string, run: string | undefined) {
  const { id, proposal } = (await (await new StoredRuns().find(dir, run)).summary()).header;
  if (!proposal) throw new SetupError(`Run ${id} tested no edit.`, { remedy: 'propose-fix' });
  const failed = proposal.variations?.tried.filter(({ result }) => result === 'failed') ?? [];
  if (failed.length > 0)
    throw new SetupError(
      `The edit that run ${id} tested fails on ${count(failed.length, 'variation')} of ${proposal.task}, so it was not made. Ask for another.`,
    );
  const tested = await compare(dir, { before: proposal.base, after: run }).catch((thrown) => {
    if (!(thrown instanceof SetupError)) throw thrown;
  });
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
    proposal,
    tested,
  };
}
