import { jsonOfStored } from '../formats/reports/json';
import { runFile } from '../store/paths';
import { StoredRun } from '../store/stored-run';
import { storeFolder } from '../workflows/locate';
import { withTodaysMetrics } from '../workflows/report';
import { mergeShards } from '../workflows/sweep/merge';
import { printJson, printProgress, printResult } from './output';
import { exitCodeOf } from './run-status';
import { sweepReport } from './sweep-results';

export async function merge(
  sources: string[],
  flags: { suite?: string; metrics?: boolean; json?: boolean },
): Promise<number> {
  const dir = storeFolder(flags.suite);
  const merged = await mergeShards(dir, sources);
  for (const warning of merged.warnings) printProgress(warning);
  const run = await withTodaysMetrics(merged.run, dir);
  const { skipped } = merged;
  const stored = new StoredRun(runFile(dir, run.header.id));
  if (flags.json) printJson({ ...(await jsonOfStored(run, stored)), skipped });
  else printResult(sweepReport(run, { dir, skipped, metrics: flags.metrics }));
  return exitCodeOf(run, skipped.length > 0);
}
