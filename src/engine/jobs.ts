import { importSessions } from '../almanac/import';
import { pack } from '../events/packing';
import type { Summary } from '../metrics/summary';
import { connect } from '../models/connect';
import type { Overrides } from '../models/endpoints';
import { renderReport } from '../report/report';
import { withTodaysMetrics } from '../report/today';
import { reviewPrompt } from '../review/review';
import { checkSuite } from '../runner/check';
import { planRun } from '../runner/plan';
import { type Access, runPlan } from '../runner/run';
import { fingerprintOf } from '../runner/scenario';
import { latestOutcomes } from '../store/latest';
import { ReplyCache } from '../store/reply-cache';
import { storeRun } from '../store/run-writer';
import { StoredRuns } from '../store/stored-runs';
import { loadSuite } from '../suite/load';
import type { ReadOptions } from '../suite/reader';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import type { Suite, TaskEntry } from '../suite/suite';
import { estimate } from '../sweep/estimate';
import { prepareSweep } from '../sweep/prepare';
import type { SweepProgress } from '../sweep/progress';
import { runSweep } from '../sweep/sweep';
import { importTau2 } from '../tau2/import';
import type { TaskOutline } from './outline';
import { type Jobs, keySlot, type Progress } from './protocol';

type Handlers = {
  [Job in keyof Jobs]: (
    input: Jobs[Job]['input'],
    signal: AbortSignal,
    tell: (progress: Progress) => void,
  ) => Promise<Jobs[Job]['output']>;
};

/** Telling each episode of a large sweep by itself would keep the editor busy. */
const TELL_EVERY_MS = 300;

const runs = new StoredRuns();
const parsedFiles = new Map<string, ReadOptions['parsed']>();

export const jobs: Handlers = {
  async inspect({ dir, unsaved, trusted }, signal) {
    const parsed = parsedFiles.get(dir) ?? new Map();
    parsedFiles.set(dir, parsed);
    const loaded = await loadSuite(dir, { unsaved, trusted, parsed });
    const { suite } = loaded;
    return {
      dir,
      models: suite?.config.models,
      voice: suite?.config.voice,
      metrics: suite?.config.metrics,
      sweep: suite?.config.sweep,
      prompt: loaded.prompt,
      lint: loaded.lint,
      tasks: loaded.tasks.map((entry) => outlineTask(entry, suite)),
      personas: loaded.personas.map(({ id, location, persona }) => ({
        id,
        location,
        description: persona?.description,
      })),
      tools: loaded.tools.map(({ info, location }) => ({ info, location })),
      // Running reference solutions is running the workspace's code.
      findings: trusted ? await checkSuite(loaded, signal) : loaded.findings,
      files: loaded.files,
    };
  },

  importTau2: ({ data, domain, dir }) => importTau2(data, domain, dir),

  importSessions: async ({ path, dir }) => importSessions(path, dir),

  async review({ files, context, endpoint, key }, signal) {
    const model = await connect(endpoint, () => key, DEFAULT_TIMEOUT);
    return reviewPrompt(files, context, { name: endpoint.name, model, signal });
  },

  latest: ({ dir }) => latestOutcomes(dir, runs),

  async digests({ dir, run }) {
    const { header, episodes } = await runs.open(dir, run).summary();
    // A copied file goes by its own name.
    return { header: { ...header, id: run }, digests: pack(episodes.map(({ digest }) => digest)) };
  },

  episode: ({ dir, run, episode }) => runs.open(dir, run).episode(episode),

  async run({ dir, unsaved, selection, overrides, keys }, signal, tell) {
    const plan = await planRun(await loadSuite(dir, { unsaved, trusted: true }), selection, signal);
    const access = accessOf(overrides, keys, signal, tell);
    await storeRun(
      dir,
      (emit) => runPlan(plan, { ...access, emit, onDraft: tell }),
      (event, summary) => {
        tell(event);
        if (summary) tell({ type: 'ended-episodes', summaries: [summary] });
      },
    );
    return { skipped: plan.skipped };
  },

  async estimate(input, signal) {
    const { sweep, cache } = await openSweep(input, signal);
    const { header, notices, budget } = sweep;
    return {
      header,
      notices,
      budget,
      estimate: await estimate(sweep, cache, signal).finally(() => cache.close()),
    };
  },

  async sweep(input, signal, tell) {
    const { sweep, cache } = await openSweep(input, signal);
    const untold: Summary[] = [];
    let progress: SweepProgress | undefined;
    const flush = () =>
      untold.length > 0 && tell({ type: 'ended-episodes', summaries: untold.splice(0), progress });
    const timer = setInterval(flush, TELL_EVERY_MS);
    try {
      const { stopped } = await runSweep(sweep, {
        ...accessOf(input.overrides, input.keys, signal, tell),
        cache,
        onStart({ episodes }) {
          tell(sweep.header);
          tell({
            type: 'ended-episodes',
            summaries: episodes.filter(({ digest }) => sweep.earlier?.kept.has(digest.id)),
          });
        },
        onEpisode(summary, now) {
          untold.push(summary);
          progress = now;
        },
      });
      return { skipped: sweep.plan.skipped, stopped };
    } finally {
      clearInterval(timer);
      flush();
      cache.close();
    }
  },

  async report({ dir, run, format, root }) {
    const stored = runs.open(dir, run);
    return renderReport(format, stored, await withTodaysMetrics(await stored.summary(), dir), {
      suite: dir,
      root,
      assets: __dirname,
    });
  },
};

/** What is estimated must be what is then played, so both are settled in one way. */
async function openSweep(
  { dir, unsaved, request, overrides }: Jobs['estimate']['input'],
  signal: AbortSignal,
) {
  const loaded = await loadSuite(dir, { unsaved, trusted: true });
  const sweep = await prepareSweep(loaded, request, overrides, signal);
  return { sweep, cache: await ReplyCache.open(dir) };
}

function accessOf(
  overrides: Overrides,
  keys: Record<string, string>,
  signal: AbortSignal,
  tell: (progress: Progress) => void,
): Access {
  return {
    overrides,
    signal,
    keys: (endpoint) => keys[keySlot(endpoint)],
    notify: (message) => tell({ type: 'notice', message }),
  };
}

function outlineTask({ id, location, task }: TaskEntry, suite: Suite | undefined): TaskOutline {
  return {
    id,
    location,
    fingerprint: suite && task && fingerprintOf(suite, task),
    summary: task && (task.spec.description ?? task.spec.user.goal ?? task.spec.user.script?.[0]),
    places: task?.places ?? {},
    persona: task?.persona.id,
    tags: task?.spec.tags,
  };
}
