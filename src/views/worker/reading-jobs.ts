import { fingerprint } from '../../base/data/fingerprint';
import { type Finding, movedDown, overlaps } from '../../base/text/finding';
import type { OverruleRequest } from '../../events/readings';
import { pack } from '../../formats/panel-messages';
import { resultCaveats } from '../../metrics/caveats';
import { digestsOf } from '../../metrics/run-metrics';
import { triageOf } from '../../metrics/triage';
import { ruleSentences } from '../../prompt/rule-sentences';
import { fingerprintsOf } from '../../runner/scenario';
import { overrule } from '../../store/overrule';
import { readResults } from '../../store/results';
import { writerOf } from '../../store/run-lock';
import { listRuns, pinnedRun, StoredRuns } from '../../store/runs';
import { limitLoads } from '../../suite/bounds';
import { loadSuite } from '../../suite/load';
import { sentenceOf } from '../../suite/load-rules';
import { LoadMemory, type LoadOptions } from '../../suite/loader';
import { type LoadedSuite, linesOf, type Suite, type TaskEntry } from '../../suite/suite';
import { importSessions } from '../../workflows/almanac/import';
import { checkSuite } from '../../workflows/check';
import { type CompareRequest, changeOf, compare } from '../../workflows/compare/compare';
import { coverageOf } from '../../workflows/cover/cover';
import { showReason } from '../../workflows/cover/wording';
import { importTau2 } from '../../workflows/import';
import { type ReportRequest, report } from '../../workflows/report';
import { type Inspection, NO_FINGERPRINTS, type Outline, type TaskOutline } from './outline';
import type { Caller, OnRun } from './protocol';
import { runRow, runRows } from './run-rows';

const runs = new StoredRuns();
/** By its folder, what earlier loads of each suite have read and listed. */
const caches = new Map<string, Required<Pick<LoadOptions, 'memory' | 'listings'>>>();

/** By its folder, each suite as it was last inspected. */
const inspected = new Map<string, LoadedSuite>();

/** The jobs that call no model. */
export const readingJobs = {
  async inspect(
    { dir, unsaved, trusted, permissions, relist }: Inspection,
    { signal }: Caller,
  ): Promise<Outline> {
    if (permissions) limitLoads(permissions);
    const cache = caches.get(dir) ?? { memory: new LoadMemory(), listings: new Map() };
    caches.set(dir, cache);
    if (relist) {
      cache.listings = new Map();
      cache.memory.forgetOutside();
    }
    const loaded = await loadSuite(dir, { unsaved, trusted, ...cache });
    inspected.set(dir, loaded);
    const { suite } = loaded;
    // Running reference solutions is running the workspace's code.
    const findings = trusted ? await checkSuite(loaded, signal) : loaded.findings;
    // The editor lints the prompt itself, as it is typed.
    const isOfLinter = (finding: Finding) =>
      finding.rule === 'unfilled-variable' &&
      loaded.prompt.some(({ file }) => file === finding.file) &&
      !loaded.findings.includes(finding);
    return {
      dir,
      models: suite?.config.models,
      agent: suite?.config.agent,
      agents: suite?.config.agents,
      voice: suite?.config.voice,
      metrics: suite?.config.metrics,
      sweep: suite?.config.sweep,
      prompt: loaded.prompt,
      team: loaded.team,
      lint: loaded.lint,
      tasks: loaded.tasks.map((entry) => outlineTask(entry, suite)),
      rules: (loaded.rules ?? []).map(({ id, spec, location }) => ({
        id,
        summary: spec.quote ?? spec.judge ?? spec.check,
        location,
        sentence: sentenceOf(loaded, id),
      })),
      fingerprints: suite
        ? fingerprintsOf(
            suite,
            loaded.tasks.flatMap(({ task }) => task ?? []),
            loaded.personas.flatMap(({ persona }) => persona ?? []),
          )
        : NO_FINGERPRINTS,
      personas: loaded.personas.map(({ id, location, persona }) => ({
        id,
        location,
        description: persona?.description,
      })),
      tools: loaded.tools.map(({ info, location }) => ({ info, location })),
      servers: loaded.servers,
      findings: findings.filter((finding) => !isOfLinter(finding)),
      files: loaded.files,
    };
  },

  importTau2: ({ data, domain, dir }: { data: string; domain: string; dir: string }) =>
    importTau2(data, domain, dir),

  importSessions: ({ path, dir }: { path: string; dir: string }) => importSessions(path, dir),

  /** Gives nothing if `known` is still the stamp of the results, and of the runs that they may be compared with. */
  async results({ dir, known }: { dir: string; known?: string }) {
    const results = await readResults(dir, runs);
    const stamp = fingerprint(
      results.map(({ run, id, at, overruled, blame, misalignment }) => [
        run,
        id,
        at,
        overruled,
        blame,
        misalignment,
      ]),
      await listRuns(dir),
      await pinnedRun(dir),
    );
    return stamp === known ? undefined : { stamp, results };
  },

  /** A suite with an error has none, since all its sentences would look untested. */
  async coverage({ dir }: { dir: string }) {
    const loaded = inspected.get(dir);
    if (!loaded?.suite) return undefined;
    const { sentences, ...rest } = await coverageOf(loaded, { runs });
    const draftable = ruleSentences(loaded.prompt);
    const told = sentences.map((one) => ({
      ...one,
      reason: showReason(one),
      lacksRule: one.rules.length === 0 && draftable.some((other) => overlaps(one, other)),
    }));
    return { ...rest, sentences: told };
  },

  runRows: ({ dir, limit }: { dir: string; limit: number }) => runRows(dir, limit, runs),

  runRow: ({ dir, run }: OnRun) => runRow(runs.open(dir, run)),

  async digests({ dir, run }: OnRun) {
    const stored = runs.open(dir, run);
    const elsewhere = writerOf(stored.file) !== undefined;
    const summary = await stored.summary();
    const digests = digestsOf(summary).filter(({ cutOff }) => !(elsewhere && cutOff === 'stop'));
    return {
      header: (await stored.opening()).header,
      digests: pack(digests),
      caveats: elsewhere ? [] : resultCaveats(summary),
      triage: elsewhere ? undefined : triageOf(summary),
      elsewhere,
    };
  },

  async digest({ dir, run, episode }: OnRun & { episode: string }) {
    const { header, episodes } = await runs.open(dir, run).summary();
    const { digest } = episodes.find(({ digest }) => digest.id === episode) ?? {};
    return digest && { ...digest, seed: header.seed, flags: header.flags };
  },

  episode: ({ dir, run, episode }: OnRun & { episode: string }) =>
    runs.open(dir, run).episode(episode),

  overrule: ({ dir, run, request }: OnRun & { request: OverruleRequest }) =>
    overrule(dir, runs.open(dir, run), request),

  report: async ({ dir, ...request }: OnRun & ReportRequest) =>
    (await report(dir, request, runs)).render(),

  compare: ({ dir, ...request }: { dir: string } & CompareRequest) => compare(dir, request, runs),

  change: ({ dir }: { dir: string }) => changeOf(dir, runs),
};

function outlineTask(
  { id, location, task, moved = 0 }: TaskEntry,
  suite: Suite | undefined,
): TaskOutline {
  return {
    id,
    location,
    canRun: suite !== undefined && task !== undefined,
    summary:
      task && (task.spec.description ?? task.spec.user.goal ?? linesOf(task.spec.user.script)[0]),
    places: Object.fromEntries(
      Object.entries(task?.places ?? {}).map(([name, at]) => [name, movedDown(at, moved)]),
    ),
    persona: task?.persona.id,
    modality: task?.spec.modality,
    injection: task?.spec.injection,
    tags: task?.spec.tags,
    marks: task?.marks,
  };
}
