import type { Finding } from '../../base/text/finding';
import { SetupError } from '../../base/text/setup-error';
import { count } from '../../base/text/wording';
import type { Proposal } from '../../events/events';
import { promptDiff } from '../../metrics/compare/prompt-diff';
import { digestsOf } from '../../metrics/run-metrics';
import type { Digest } from '../../metrics/summary';
import type { Access } from '../../models/access';
import { type ChatRequest, ModelError } from '../../models/chat-model';
import { connect } from '../../models/connect';
import type { Endpoint } from '../../models/endpoints';
import type { LintContext } from '../../prompt/context';
import type { PromptFile } from '../../prompt/prompt';
import { type Plan, planRun } from '../../runner/plan';
import { StoredRuns } from '../../store/runs';
import { openEpisode } from '../../store/stored-episode';
import type { Selection } from '../../suite/selection';
import { type BlameRequest, blame, prepareBlame } from '../../workflows/blame/blame';
import { showOutcome, showPrice } from '../../workflows/blame/wording';
import { type MutationRequest, mutate, prepareMutation } from '../../workflows/cover/mutate';
import {
  OFFLINE_COVERAGE,
  showCaveats,
  showCounts,
  showEstimate,
} from '../../workflows/cover/wording';
import { type ExplainRequest, explain, prepareExplain } from '../../workflows/explain/explain';
import { withEdits } from '../../workflows/fix/edits';
import { planTest, runTest, showTest } from '../../workflows/fix/fix';
import { propose } from '../../workflows/fix/propose';
import { type HuntRequest, hunt, prepareHunt } from '../../workflows/hunt/hunt';
import { showAim } from '../../workflows/hunt/wording';
import { openSuite, reopen } from '../../workflows/locate';
import { planReplay } from '../../workflows/replay/replay';
import { type SaveRequest, saveAsTask } from '../../workflows/replay/save';
import { planRest, playRest, type RestOptions } from '../../workflows/resume';
import { type Review, reviewerAt, reviewPrompt } from '../../workflows/review/review';
import { rewriteSentence } from '../../workflows/review/rewrite';
import { playPlan } from '../../workflows/run';
import { DRAFTING_TIMEOUT } from '../../workflows/scaffold/drafter';
import type { ScaffoldRequest } from '../../workflows/scaffold/scaffold';
import { estimate } from '../../workflows/sweep/estimate';
import { prepareSweep, type SweepRequest } from '../../workflows/sweep/prepare';
import { runSweep } from '../../workflows/sweep/sweep';
import type { SweepProgress } from '../../workflows/sweep/wording';
import {
  type Caller,
  EDITOR_REMEDIES,
  keySlot,
  type OnEpisode,
  type Played,
  type Playing,
} from './protocol';

/** Telling each episode of a large sweep by itself would keep the editor busy. */
export const TELL_EVERY_MS = 300;

const TRIAL_REQUEST: ChatRequest = {
  messages: [{ role: 'user', text: 'Answer with the one word OK.' }],
  tools: [
    { name: 'wait', description: 'Does nothing.', parameters: { type: 'object', properties: {} } },
  ],
};

interface OnPrompt {
  endpoint: Endpoint;
  key?: string;
  files: readonly PromptFile[];
  context: LintContext;
}

interface OnScaffold extends Partial<Pick<OnPrompt, 'endpoint' | 'key'>> {
  request: ScaffoldRequest;
}

interface OnSentence extends Pick<OnPrompt, 'endpoint' | 'key'>, Pick<Playing, 'dir' | 'unsaved'> {
  at: Pick<Finding, 'file' | 'line' | 'column'>;
}

interface OnMinds
  extends Partial<Pick<OnPrompt, 'endpoint' | 'key'>>,
    Pick<Playing, 'dir' | 'overrides'> {
  run: string;
  request: ExplainRequest;
}

/** The jobs that may call a model. */
export const modelJobs = {
  async run(input: Playing & { selection: Selection; seed?: number }, caller: Caller) {
    const access = accessOf(input, caller);
    const plan = await planRun(await openSuite(input.dir, access), input.selection, access.signal);
    return playLive({ ...plan, seed: input.seed }, access, caller);
  },

  async resume(input: Playing & { resume: string }, caller: Caller) {
    const access = accessOf(input, caller);
    const rest = await planRest(await openSuite(input.dir, access), input.resume, access);
    const played = await playLive(rest.plan, access, caller, (options) => playRest(rest, options));
    const note = 'The suite has changed since that run began, so its rest was played as a new run.';
    return { ...played, ...(!rest.into && { note }) };
  },

  async estimate(input: Omit<Playing, 'keys'> & { request: SweepRequest }, caller: Caller) {
    const access = accessOf(input, caller);
    const sweep = await prepareSweep(await openSuite(input.dir, access), input.request, access);
    const { header, notices, budget } = sweep;
    return { header, notices, budget, estimate: await estimate(sweep, access.signal) };
  },

  async sweep(input: Playing & { request: SweepRequest }, caller: Caller): Promise<Played> {
    const { tell } = caller;
    const access = accessOf(input, caller);
    const sweep = await prepareSweep(await openSuite(input.dir, access), input.request, access);
    const untold: Digest[] = [];
    let progress: SweepProgress | undefined;
    const flush = () =>
      untold.length > 0 && tell({ type: 'ended-episodes', digests: untold.splice(0), progress });
    const timer = setInterval(flush, TELL_EVERY_MS);
    try {
      const { stopped } = await runSweep(sweep, {
        ...access,
        onStart(run) {
          tell(sweep.header);
          tell({
            type: 'ended-episodes',
            digests: digestsOf(run).filter(({ id }) => sweep.earlier?.kept.has(id)),
          });
        },
        onEpisode(summary, now) {
          untold.push(summary.digest);
          progress = now;
        },
      });
      return { skipped: sweep.plan.skipped, stopped };
    } finally {
      clearInterval(timer);
      flush();
    }
  },

  async replay(input: OnEpisode & { from?: number; takeOver?: boolean }, caller: Caller) {
    const reopened = await reopen(input, accessOf(input, caller));
    const listen = input.takeOver ? () => caller.ask('line', null) : undefined;
    const plan = await planReplay(reopened, { from: input.from, listen });
    return playLive(plan, reopened.access, caller);
  },

  async save(
    input: Omit<OnEpisode, 'keys' | 'unsaved'> & SaveRequest & { key?: string },
    caller: Caller,
  ) {
    const original = await openEpisode(new StoredRuns().open(input.dir, input.run), input.episode);
    return saveAsTask(input.dir, original, input, accessOf(input, caller));
  },

  async estimateBlame(input: OnEpisode & { request: BlameRequest }, caller: Caller) {
    const reopened = await reopen(input, accessOf(input, caller));
    return (await prepareBlame(reopened, input.request)).estimate;
  },

  async blame(input: OnEpisode & { request: BlameRequest }, caller: Caller) {
    const plan = await prepareBlame(await reopen(input, accessOf(input, caller)), input.request);
    const tell = (samples: number) => plan.access.notify?.(`${count(samples, 'sample')} so far`);
    const found = await blame(plan, tell);
    // A search that was cut short is not stored, so only an error can tell of it.
    if (found.outcome === 'stopped') throw new ModelError(showOutcome(found));
  },

  async propose(input: OnEpisode, caller: Caller) {
    const test = await planTest(await reopen(input, accessOf(input, caller)));
    const { proposal, objection } = await propose(test);
    if (objection) return { objection };
    const { prompt } = test.plan.suite;
    const diff = promptDiff({ before: prompt, after: withEdits(prompt, proposal) });
    return { fix: { proposal, diff, test: showTest(test) } };
  },

  async testFix(input: OnEpisode & { proposal: Proposal }, caller: Caller) {
    const test = await planTest(await reopen(input, accessOf(input, caller)));
    let played = 0;
    let fault: string | undefined;
    const comparison = await runTest(test, input.proposal, (event, summary) => {
      if (event.type === 'run') caller.tell(event);
      if (!summary) return;
      const { ending } = summary.outcome;
      if (ending?.reason === 'model-error') fault ??= ending.detail;
      test.access.notify?.(`${count(++played, 'episode')} so far`);
    });
    // A test that the server cut short has proven nothing, unless a task broke before that.
    if (fault && !comparison.works && comparison.broken.length === 0) throw new ModelError(fault);
    return comparison;
  },

  async priceMinds(input: OnMinds) {
    return showPrice((await planMinds(input)).estimate);
  },

  async readMinds(input: OnMinds, caller: Caller) {
    const { problems } = await explain(await planMinds(input), accessOf(input, caller));
    const [problem] = problems.values();
    if (problem) throw new ModelError(problem);
    return { is: 'stored' } as const;
  },

  async estimateHunt(input: Playing & { request: HuntRequest }, caller: Caller) {
    const access = accessOf(input, caller);
    const { estimate } = prepareHunt(await openSuite(input.dir, access), input.request, access);
    return { ...estimate, lines: [showAim(estimate), showPrice({ ...estimate, offline: false })] };
  },

  /** `agreed` is the warning about real tools that the user has accepted. */
  async hunt(input: Playing & { request: HuntRequest; agreed?: string }, caller: Caller) {
    const access = accessOf(input, caller);
    const plan = prepareHunt(await openSuite(input.dir, access), input.request, access);
    if (plan.estimate.realTools !== input.agreed)
      throw new SetupError("The agent's tools have changed since you were asked. Hunt again.");
    return hunt(plan);
  },

  async estimateMutation(input: Playing & { request: MutationRequest }, caller: Caller) {
    const access = accessOf(input, caller);
    const { estimate } = await prepareMutation(
      await openSuite(input.dir, access),
      input.request,
      access,
    );
    return { maxCalls: estimate.maxCalls, lines: showEstimate(estimate) };
  },

  /** Gives what it came to, in words. */
  async mutate(input: Playing & { request: MutationRequest }, caller: Caller) {
    const access = accessOf(input, caller);
    const plan = await prepareMutation(await openSuite(input.dir, access), input.request, access);
    let toldAt = 0;
    const found = await mutate(plan, ({ episodes, calls, guarded }) => {
      if (Date.now() - toldAt < TELL_EVERY_MS) return;
      toldAt = Date.now();
      access.notify?.(`${count(episodes, 'episode')}, ${count(calls, 'call')}, ${guarded} guarded`);
    });
    return [showCounts(found), ...showCaveats(found), ...(found.offline ? [OFFLINE_COVERAGE] : [])];
  },

  async review(input: OnPrompt & { earlier?: Review }, caller: Caller) {
    const reviewer = await reviewerAt(input.endpoint, accessOf(input, caller));
    return reviewPrompt(input.files, input.context, reviewer, input.earlier);
  },

  async rewrite(input: OnPrompt & { finding: Finding }, caller: Caller) {
    const reviewer = await reviewerAt(input.endpoint, accessOf(input, caller));
    return rewriteSentence(input.files, input.context, input.finding, reviewer);
  },

  /** Makes one small call, with a tool as an agent's calls have, and throws if the model will not take it. */
  async tryModel(input: Pick<OnPrompt, 'endpoint' | 'key'>, caller: Caller) {
    const model = await connect(input.endpoint, accessOf(input, caller));
    await model.complete(TRIAL_REQUEST, { signal: caller.signal });
  },

  async draftRule(input: OnSentence, caller: Caller) {
    const { draftForSentence } = await import('../../workflows/scaffold/sentence');
    const access = accessOf(input, caller);
    const loaded = await openSuite(input.dir, access);
    const model = await connect(input.endpoint, access);
    const drafter = { name: input.endpoint.name, model, signal: access.signal, notify() {} };
    return draftForSentence(loaded, input.at, drafter);
  },

  async scaffold(input: OnScaffold, caller: Caller) {
    const { scaffoldSuite } = await import('../../workflows/scaffold/scaffold');
    const access = accessOf(input, caller);
    const model = input.endpoint && (await connect(input.endpoint, access, DRAFTING_TIMEOUT));
    return scaffoldSuite(input.request, { ...access, model });
  },
};

function planMinds({ dir, run, endpoint, request }: OnMinds) {
  return prepareExplain(dir, new StoredRuns().open(dir, run), endpoint, request);
}

/** Plays and stores a plan, and tells all of it as it happens. */
async function playLive(
  plan: Plan,
  access: Access,
  { tell }: Caller,
  play = (options: RestOptions) => playPlan(plan, options),
): Promise<Played> {
  await play({
    ...access,
    onDraft: tell,
    onKept: (digests) => tell({ type: 'ended-episodes', digests }),
    onEvent(event, summary) {
      tell(event);
      if (summary) tell({ type: 'ended-episodes', digests: [summary.digest] });
    },
  });
  return { skipped: plan.skipped };
}

/** A job with one model brings its `key`, and a job that plays brings `keys`. */
export function accessOf(
  { overrides = {}, unsaved, key, keys }: Partial<Playing> & { key?: string },
  { signal, tell, ask }: Caller,
): Access {
  return {
    overrides,
    unsaved,
    keys: (endpoint) => (keys ? keys[keySlot(endpoint)] : key),
    signal,
    remedies: EDITOR_REMEDIES,
    askEditor: (request, asker) => ask('model', request, asker),
    notify: (message) => tell({ type: 'notice', message }),
  };
}
