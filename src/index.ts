// What `import … from 'rehearse'` gives. Each function returns what its command prints with --json.
import { resolve } from 'node:path';
import { normalise } from './base/text/decode';
import type { Finding } from './base/text/finding';
import type { Blame } from './events/blame';
import type { RunEvent } from './events/events';
import { jsonOfPlan } from './formats/reports/json';
import type { Comparison } from './metrics/compare/comparison';
import { withFlagsOf } from './models/endpoints';
import { environmentKeys } from './models/environment-keys';
import { overridesOf } from './models/overrides';
import { lintPrompt } from './prompt/lint';
import { planRun } from './runner/plan';
import { type Access, runPlan } from './runner/run';
import { storeBlame } from './store/blames';
import { findRun } from './store/find-run';
import { storeRun } from './store/run-writer';
import { openEpisode } from './store/stored-episode';
import { StoredRun } from './store/stored-run';
import { loadSuite } from './suite/load';
import { withModules } from './suite/modules/host-process';
import type { Selection } from './suite/selection';
import type { LoadedSuite } from './suite/suite';
import { blame as findCauses } from './workflows/blame/blame';
import { type BlameRequest, prepareBlame } from './workflows/blame/prepare';
import { checkSuite } from './workflows/check/check';
import { compareStored } from './workflows/compare/compare';

export { SetupError } from './base/text/setup-error';
export type * from './world/agent-api';
export * from './world/module-api';
export type { Blame, Comparison, Finding, RunEvent };

export type RunResult = ReturnType<typeof jsonOfPlan>;

export interface ModelOptions {
  model?: string;
  baseUrl?: string;
  /** The environment variable with the key for `baseUrl`. */
  apiKeyEnv?: string;
  signal?: AbortSignal;
}

export interface RunOptions extends ModelOptions, Omit<Selection, 'cells'> {
  /** The models that read and judge, in place of the suite's. */
  judge?: readonly string[];
  seed?: number;
  concurrency?: number;
  onEvent?(event: RunEvent): void;
}

/** The unsafe sentences of a prompt on its own. */
export function lint(text: string, file = 'prompt.md'): Finding[] {
  return lintPrompt([{ file, text: normalise(text) }], {});
}

/** Validates a suite and runs its reference solutions. */
export function check(suite: string): Promise<Finding[]> {
  const { signal } = accessOf({});
  return withSuite(suite, signal, (loaded) => checkSuite(loaded, signal));
}

/** Plays, grades and stores episodes. Rejects with a `SetupError` if none can be played. */
export async function run(suite: string, options: RunOptions = {}): Promise<RunResult> {
  const { seed, concurrency, onEvent } = options;
  const access = accessOf(options);
  return withSuite(suite, access.signal, async (loaded) => {
    const plan = await planRun(loaded, options, access.signal);
    const stored = await storeRun(
      plan.dir,
      (emit) => runPlan(plan, { ...access, seed, concurrency, emit }),
      (event) => onEvent?.(event),
    );
    return jsonOfPlan(stored.run, plan);
  });
}

export async function compare(suite: string, before: string, after = 'last'): Promise<Comparison> {
  return compareStored({ before: await open(suite, before), after: await open(suite, after) });
}

export async function blame(
  suite: string,
  run = 'last',
  options: ModelOptions & BlameRequest & { episode?: string } = {},
): Promise<Blame> {
  const source = await openEpisode(await open(suite, run), options.episode);
  const own = accessOf(options);
  const access = { ...own, overrides: withFlagsOf(source.header, own.overrides) };
  const found = await withSuite(suite, access.signal, async (loaded) =>
    findCauses(await prepareBlame(loaded, source, options, access), access),
  );
  storeBlame(resolve(suite), found);
  return found;
}

function withSuite<Result>(
  suite: string,
  signal: AbortSignal,
  work: (loaded: LoadedSuite) => Promise<Result>,
) {
  return withModules(async () => work(await loadSuite(resolve(suite), { trusted: true, signal })));
}

async function open(suite: string, run: string): Promise<StoredRun> {
  return new StoredRun(await findRun(resolve(suite), run));
}

function accessOf({ signal = new AbortController().signal, ...flags }: RunOptions): Access {
  return { overrides: overridesOf(flags), keys: environmentKeys, signal };
}
