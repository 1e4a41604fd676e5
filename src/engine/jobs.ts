import { connect } from '../models/connect';
import { reviewPrompt } from '../review/review';
import { checkSuite } from '../runner/check';
import { planRun } from '../runner/plan';
import { runPlan } from '../runner/run';
import { fingerprintOf } from '../runner/scenario';
import { latestOutcomes } from '../store/latest';
import { RunWriter } from '../store/run-writer';
import { StoredRuns } from '../store/stored-runs';
import { loadSuite } from '../suite/load';
import type { ReadOptions } from '../suite/reader';
import { DEFAULT_TIMEOUT } from '../suite/schema/config';
import type { Suite, TaskEntry } from '../suite/suite';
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

  async review({ files, context, endpoint, key }, signal) {
    const model = await connect(endpoint, () => key, DEFAULT_TIMEOUT);
    return reviewPrompt(files, context, { name: endpoint.name, model, signal });
  },

  latest: ({ dir }) => latestOutcomes(dir, runs),

  async digests({ dir, run }) {
    const { header, episodes } = await runs.open(dir, run).summary();
    // A copied file goes by its own name.
    return { header: { ...header, id: run }, digests: episodes.map(({ digest }) => digest) };
  },

  episode: ({ dir, run, episode }) => runs.open(dir, run).episode(episode),

  async run({ dir, unsaved, selection, overrides, keys }, signal, tell) {
    const plan = await planRun(await loadSuite(dir, { unsaved, trusted: true }), selection, signal);
    const writer = new RunWriter(dir);
    await runPlan(plan, {
      overrides,
      keys: (endpoint) => keys[keySlot(endpoint)],
      signal,
      onDraft: tell,
      notify: (message) => tell({ type: 'notice', message }),
      emit(event) {
        writer.write(event);
        tell(event);
      },
    }).finally(() => writer.close());
    return { skipped: plan.skipped };
  },
};

function outlineTask({ id, location, task }: TaskEntry, suite: Suite | undefined): TaskOutline {
  return {
    id,
    location,
    fingerprint: suite && task && fingerprintOf(suite, task),
    summary: task && (task.spec.description ?? task.spec.user.goal ?? task.spec.user.script?.[0]),
    places: task?.places ?? {},
  };
}
