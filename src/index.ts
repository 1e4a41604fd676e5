// What `import … from 'rehearse'` gives. Each function returns what its command prints with --json.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';
import { normalise } from './base/text/decode';
import type { Finding } from './base/text/finding';
import { NO_ENV_FILES } from './base/text/server-url';
import { explainError, type Remedies, type Remedy, SetupError } from './base/text/setup-error';
import { suggestion } from './base/text/suggest';
import type { Blame } from './events/blame';
import type { RunEvent } from './events/events';
import { jsonOfPlan } from './formats/reports/json';
import type { Comparison } from './metrics/compare/comparison';
import { type Access, programAccess } from './models/access';
import { lintPrompt } from './prompt/lint';
import { planRun } from './runner/plan';
import { runsDir } from './store/paths';
import { withModules } from './suite/modules/host-process';
import { INJECTIONS, MODALITIES, type Selection } from './suite/selection';
import * as blaming from './workflows/blame/blame';
import { type BlameRequest, prepareBlame } from './workflows/blame/blame';
import type { BlameEstimate } from './workflows/blame/wording';
import { checkSuite } from './workflows/check';
import * as comparing from './workflows/compare/compare';
import { locateSuite, openSuite, reopen, storeFolder } from './workflows/locate';
import * as reporting from './workflows/report';
import { playPlan } from './workflows/run';
import { estimateScoring, jsonOfScoringEstimate } from './workflows/score/estimate';
import { type ScoreRequest, withScoring } from './workflows/score/prepare';
import * as scoring from './workflows/score/score';
import { estimate, jsonOfEstimate } from './workflows/sweep/estimate';
import { prepareSweep, type SweepRequest } from './workflows/sweep/prepare';
import { jsonOfSweep, runSweep } from './workflows/sweep/sweep';

export type * from './world/agent-api';
export * from './world/module-api';
export type { Blame, Comparison, Finding, Remedy, RunEvent };
export { SetupError };

export type RunResult = ReturnType<typeof jsonOfPlan>;

export interface ModelOptions {
  model?: string;
  baseUrl?: string;
  /** The environment variable with the key for `baseUrl`. */
  apiKeyEnv?: string;
  /** The models that read and judge, in place of the suite's. */
  judge?: readonly string[];
  signal?: AbortSignal;
  /** Gets what the command line prints as a notice, such as a long wait. */
  onNotice?(message: string): void;
}

export interface RunOptions extends ModelOptions, Omit<Selection, 'cells'> {
  seed?: number;
  concurrency?: number;
  onEvent?(event: RunEvent): void;
}

export type SweepOptions = Omit<RunOptions & SweepRequest, 'selection' | 'onEvent'>;
export type BlameOptions = ModelOptions & BlameRequest & { episode?: string };
export type CompareOptions = ModelOptions &
  Pick<SweepRequest, 'maxCalls' | 'maxCost' | 'concurrency'> & { task?: string; confirm?: boolean };
export type ScoreOptions = Omit<ModelOptions & ScoreRequest, 'model' | 'readers'>;

const REMEDIES: Remedies = {
  'check-key-variable': 'Check the option apiKeyEnv.',
  'check-server': 'Check the option baseUrl.',
  'give-key': `${NO_ENV_FILES}.`,
  'limit-calls': 'Or use the option maxCalls.',
  'name-episode': 'Name an episode with the option episode.',
  'name-judge': 'Name one under models.judge in rehearse.yaml, or with the option judge.',
  'name-judge-of-logs': 'Name one with the option judge.',
  'name-judge-of-server': 'Name one with the option judge.',
  'name-key-variable': 'To send a key to the server in baseUrl, use the option apiKeyEnv.',
  'name-message': 'Use the option from.',
  'name-message-of-words': 'Name it with the option from.',
  'name-model': 'Name one in rehearse.yaml, or with the option model.',
  'name-model-of-server': 'Name one in rehearse.yaml, or with the option model.',
  'name-runs': 'Name two runs.',
  'name-server': 'The option apiKeyEnv goes with baseUrl.',
  'name-task': 'Give one with the option task.',
  'name-tau2-data': 'Name its folder with the option tau2Data.',
  'score-with-task': 'To give a log its task, score it with the options suite and task.',
  'score-with-tau2-data': 'Or score it with the option tau2Data in the imported suite.',
  'use-same-model': 'To resume it, give the same model and baseUrl.',
};

const NAMES = z.array(z.string());

/** A program in JavaScript has no types to stop it, and a bad limit would be no limit. */
const valuesSchema = z
  .object({
    judge: NAMES.min(1),
    tasks: NAMES,
    tags: NAMES,
    personas: NAMES,
    irreversible: NAMES,
    modalities: z.array(z.enum(MODALITIES)),
    injections: z.array(z.enum(INJECTIONS)),
    trials: z.int().min(1),
    sample: z.int().min(1),
    concurrency: z.union([z.int().min(1), z.literal(Infinity)], 'expected a whole number'),
    maxCalls: z.int().min(0),
    maxCost: z.number().min(0),
    shard: z
      .object({ index: z.int().min(1), of: z.int() })
      .refine(({ index, of }) => index <= of, 'index counts from 1 up to of'),
  })
  .partial();

const ASKING = ['baseUrl', 'apiKeyEnv', 'judge', 'signal', 'onNotice', 'concurrency'];
const SELECTING = ['tasks', 'tags', 'within', 'personas', 'modalities', 'injections', 'trials'];
const PLAYING = [...ASKING, ...SELECTING, 'model', 'seed'];
const LIMITING = ['resume', 'maxCalls', 'maxCost', 'dryRun'];

/** What each function takes. To pass over another, such as `dryRun` or `task` in `run`, could cost money. */
const OPTIONS = {
  run: [...PLAYING, 'onEvent'],
  sweep: [...PLAYING, 'shard', 'cache', ...LIMITING],
  score: [...ASKING, 'suite', 'task', 'tau2Data', 'irreversible', 'sample', 'seed', ...LIMITING],
  report: ['format', 'out'],
  compare: [...ASKING, 'model', 'task', 'confirm', 'maxCalls', 'maxCost'],
  // A program may hand it the options of the run that it explains.
  blame: [...PLAYING, 'onEvent', 'episode', 'from', 'says', 'maxCalls', 'dryRun'],
};

/** The unsafe sentences of a prompt on its own. */
export function lint(text: string, file = 'prompt.md'): Finding[] {
  return lintPrompt([{ file, text: normalise(text) }], {});
}

/** Validates a suite and runs its reference solutions. */
export function check(suite: string): Promise<Finding[]> {
  return withAccess({}, [], async (access) =>
    checkSuite(await openSuite(locateSuite(suite).dir, access), access.signal),
  );
}

/** Plays, grades and stores episodes. Rejects with a `SetupError` if none can be played. */
export function run(suite: string, options: RunOptions = {}): Promise<RunResult> {
  const { seed, concurrency } = options;
  return withAccess(options, OPTIONS.run, async (access) => {
    const { loaded, selection } = await select(suite, options, access);
    const plan = await planRun(loaded, selection, access.signal);
    const onEvent = (event: RunEvent) => options.onEvent?.(event);
    return jsonOfPlan(await playPlan(plan, { ...access, seed, concurrency, onEvent }), plan);
  });
}

/** Plays the suite's matrix, reusing cached answers. With `dryRun`, it only says what that would cost. */
export function sweep(
  suite: string,
  options: SweepOptions & { dryRun: true },
): Promise<ReturnType<typeof jsonOfEstimate>>;
export function sweep(
  suite: string,
  options?: SweepOptions,
): Promise<ReturnType<typeof jsonOfSweep>>;
export function sweep(suite: string, options: SweepOptions & { dryRun?: boolean } = {}) {
  return withAccess(options, OPTIONS.sweep, async (access) => {
    const { loaded, selection } = await select(suite, options, access);
    const prepared = await prepareSweep(loaded, { ...options, selection }, access);
    for (const notice of prepared.notices) access.notify?.(notice);
    if (options.dryRun) return jsonOfEstimate(prepared, await estimate(prepared, access.signal));
    return jsonOfSweep(prepared, await runSweep(prepared, access));
  });
}

/** Grades and stores the conversations in files or folders of logs. With `dryRun`, it only says what that would cost. */
export function score(
  paths: string | readonly string[],
  options: ScoreOptions & { dryRun: true },
): Promise<ReturnType<typeof jsonOfScoringEstimate>>;
export function score(
  paths: string | readonly string[],
  options?: ScoreOptions,
): Promise<ReturnType<typeof scoring.jsonOfScore>>;
export function score(
  paths: string | readonly string[],
  options: ScoreOptions & { dryRun?: boolean } = {},
): Promise<unknown> {
  return withAccess(options, OPTIONS.score, (access) =>
    withScoring<object>([paths].flat(), options, access, async (prepared) =>
      options.dryRun
        ? jsonOfScoringEstimate(prepared, await estimateScoring(prepared, access.signal))
        : scoring.jsonOfScore(await scoring.score(prepared, access)),
    ),
  );
}

/** The text of a stored run's report, which is also written to `out` if that is given. */
export function report(
  suite: string,
  run = 'last',
  options: Pick<reporting.ReportRequest, 'format' | 'out'> = {},
): Promise<string> {
  return withAccess(options, OPTIONS.report, async () =>
    (await reporting.report(runsFolder(suite), { ...options, run })).render(),
  );
}

/** With `confirm`, it plays the doubtful tasks again before it decides. */
export function compare(
  suite: string,
  before?: string,
  after?: string,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { task, confirm, maxCalls, maxCost, concurrency } = options;
  return withAccess(options, OPTIONS.compare, (access) => {
    const again = confirm ? { access, maxCalls, maxCost, concurrency } : undefined;
    return comparing.compare(runsFolder(suite), { task, before, after }, undefined, again);
  });
}

/** Finds the sentences that cause a failure. With `dryRun`, it only says what that would cost. */
export function blame(
  suite: string,
  run: string,
  options: BlameOptions & { dryRun: true },
): Promise<BlameEstimate>;
export function blame(
  suite: string,
  run?: string,
  options?: BlameOptions,
): Promise<Blame & { message: string }>;
export function blame(
  suite: string,
  run = 'last',
  options: BlameOptions & { dryRun?: boolean } = {},
): Promise<unknown> {
  return withAccess(options, OPTIONS.blame, async (access) => {
    const name = { dir: storeFolder(suite), run, episode: options.episode };
    const plan = await prepareBlame(await reopen(name, access), options);
    if (options.dryRun) return { dryRun: true, ...plan.estimate };
    return blaming.jsonOfBlame(await blaming.blame(plan));
  });
}

async function select(suite: string, options: Selection, access: Access) {
  const { dir, within: below } = locateSuite(suite);
  const { within = below, tasks, tags, personas, modalities, injections, trials } = options;
  const selection = { within, tasks, tags, personas, modalities, injections, trials };
  return { loaded: await openSuite(dir, access), selection };
}

/** Logs that were scored outside any suite are stored in a folder that has no rehearse.yaml. */
function runsFolder(suite: string): string {
  return suite && existsSync(runsDir(suite)) ? resolve(suite) : storeFolder(suite);
}

async function withAccess<Result>(
  options: ModelOptions & object,
  known: readonly string[],
  work: (access: Access) => Promise<Result>,
): Promise<Result> {
  for (const [name, value] of Object.entries(options))
    if (value !== undefined && !known.includes(name))
      throw new SetupError(`Unknown option "${name}". ${suggestion(name, known)}`);
  const [issue] = valuesSchema.safeParse(options).error?.issues ?? [];
  if (issue) throw new SetupError(`The option ${issue.path.join('.')}: ${issue.message}.`);
  try {
    const access = programAccess(options, REMEDIES, options.signal);
    return await withModules(() => work({ ...access, notify: options.onNotice }));
  } catch (thrown) {
    if (thrown instanceof SetupError) thrown.message = explainError(thrown, REMEDIES);
    throw thrown;
  }
}
