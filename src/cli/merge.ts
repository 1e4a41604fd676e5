import { existsSync } from 'node:fs';
import { SetupError } from '../base/text/setup-error';
import { runFile, runsOf } from '../store/paths';
import { StoredRun } from '../store/stored-run';
import { withTodaysMetrics } from '../workflows/report/today';
import { mergeShards } from '../workflows/sweep/merge';
import { printJson, printProgress, printResult } from './output';
import { exitCodeOf } from './run-status';
import { jsonOfStored, storeFolder } from './stored';
import { sweepReport } from './sweep-results';

export async function merge(
  sources: string[],
  flags: { suite?: string; metrics?: boolean; json?: boolean },
): Promise<number> {
  const dir = storeFolder(flags.suite);
  if (sources.length === 0 && !existsSync(runsOf(dir)))
    throw new SetupError(`${dir} has no stored runs. Name the shards' files, or a folder of them.`);
  const merged = await mergeShards(dir, sources.length > 0 ? sources : [runsOf(dir)]);
  for (const warning of merged.warnings) printProgress(warning);
  const run = await withTodaysMetrics(merged.run, dir);
  const { skipped } = merged;
  const stored = new StoredRun(runFile(dir, run.header.id));
  if (flags.json) printJson({ ...(await jsonOfStored(run, stored)), skipped });
  else printResult(sweepReport(run, { dir, skipped, metrics: flags.metrics }));
  return exitCodeOf(run, skipped.length > 0);
}
