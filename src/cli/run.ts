import { isError } from '../base/text/finding';
import { jsonOfPlan } from '../formats/reports/json';
import { planRun } from '../runner/plan';
import { readRun } from '../store/run-reader';
import { playPlan } from '../workflows/run';
import { cancellably, runProgress } from './access';
import { printJson, printResult } from './output';
import { textReport } from './results';
import { exitCodeOf } from './run-status';
import { type PlayFlags, select, withFindings } from './selection';

export async function run(
  path: string | undefined,
  flags: PlayFlags & { transcript?: boolean },
): Promise<number> {
  const { loaded, selection, access } = await select(path, flags);
  const { dir } = loaded;
  const plan = await withFindings(dir, planRun(loaded, selection, access.signal), (plan) => plan);
  const { seed, concurrency } = flags;
  const run = await cancellably((signal) =>
    playPlan(plan, { ...access, signal, seed, concurrency, onEvent: runProgress() }),
  );
  const transcripts = flags.transcript ? await readRun(dir, run.header.id) : undefined;
  if (flags.json) printJson(jsonOfPlan(run, plan));
  else printResult(textReport(run, { dir, plan, transcripts, metrics: flags.metrics }));
  return exitCodeOf(run, plan.findings.some(isError));
}
