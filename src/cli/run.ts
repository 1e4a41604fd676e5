import { isError } from '../base/text/finding';
import { jsonOfPlan } from '../formats/reports/json';
import { environmentKeys } from '../models/environment-keys';
import { planRun } from '../runner/plan';
import { runPlan } from '../runner/run';
import { readRun } from '../store/run-reader';
import { printJson, printProgress, printResult } from './output';
import { record } from './record';
import { textReport } from './results';
import { exitCodeOf } from './run-status';
import { type PlayFlags, select, withFindings } from './selection';

export async function run(
  path: string | undefined,
  flags: PlayFlags & { transcript?: boolean },
): Promise<number> {
  const { loaded, selection, overrides } = await select(path, flags);
  const { dir } = loaded;
  const plan = await withFindings(
    dir,
    planRun(loaded, selection, new AbortController().signal),
    (plan) => plan,
  );
  const { seed, concurrency } = flags;
  const { run } = await record(dir, (emit, signal) =>
    runPlan(plan, {
      overrides,
      keys: environmentKeys,
      signal,
      seed,
      concurrency,
      emit,
      notify: printProgress,
    }),
  );
  const transcripts = flags.transcript ? await readRun(dir, run.header.id) : undefined;
  if (flags.json) printJson(jsonOfPlan(run, plan));
  else printResult(textReport(run, { dir, plan, transcripts, metrics: flags.metrics }));
  return exitCodeOf(run, plan.findings.some(isError));
}
