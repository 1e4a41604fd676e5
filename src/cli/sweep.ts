import { setFlagsFromString } from 'node:v8';
import { isError } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import { type Shard, showShard } from '../events/matrix';
import { estimate, jsonOfEstimate } from '../workflows/sweep/estimate';
import { prepareSweep } from '../workflows/sweep/prepare';
import { type SweepProgress, showProgress } from '../workflows/sweep/progress';
import { jsonOfSweep, runSweep } from '../workflows/sweep/sweep';
import { showBudget, showEstimate, showMatrix } from '../workflows/sweep/wording';
import { cancellably } from './access';
import { EXIT } from './exit-codes';
import { printJson, printProgress, printResult } from './output';
import { exitCodeOf } from './run-status';
import { type PlayFlags, select, withFindings } from './selection';
import { sweepReport } from './sweep-results';

interface SweepFlags extends PlayFlags {
  dryRun?: boolean;
  resume?: boolean;
  cache: boolean;
  shard?: Shard;
  maxCost?: number;
  maxCalls?: number;
}

const PROGRESS_EVERY_MS = process.stderr.isTTY ? 1000 : 10_000;

export async function sweep(path: string | undefined, flags: SweepFlags): Promise<number> {
  // Left alone, V8 lets garbage grow to several times what a sweep holds.
  setFlagsFromString('--heap-growing-percent=30');
  const { loaded, selection, access } = await select(path, flags);
  const { dir } = loaded;
  const preparing = prepareSweep(loaded, { ...flags, selection }, access);
  const sweep = await withFindings(dir, preparing, ({ plan }) => plan);
  const { plan, header, notices, budget } = sweep;
  const badInput = plan.findings.some(isError);
  notices.forEach(printProgress);
  const expected = await estimate(sweep, access.signal);
  const preview = [showMatrix(header), showEstimate(expected), showBudget(budget)].filter(Boolean);
  if (flags.dryRun) {
    if (flags.json) printJson(jsonOfEstimate(sweep, expected));
    else printResult(preview);
    return badInput ? EXIT.badInput : EXIT.passed;
  }
  preview.forEach(printProgress);
  const swept = await cancellably((signal) =>
    runSweep(sweep, { ...access, signal, onEpisode: progressPrinter() }),
  );
  const { run, stopped } = swept;
  if (stopped)
    printProgress(
      `The sweep stopped. ${stopped}\nWhat it finished is stored. Go on with ${resumeFlags(flags)}.`,
    );
  if (flags.json) printJson(jsonOfSweep(sweep, swept));
  else printResult(sweepReport(run, { dir, skipped: plan.skipped, metrics: flags.metrics }));
  return exitCodeOf(run, badInput);
}

/** The selection and the seed come from the stored sweep, but these do not. */
function resumeFlags({ shard, model, baseUrl, judge }: SweepFlags): string {
  const again = [
    ...(model ? ['--model'] : []),
    ...(baseUrl ? ['--base-url'] : []),
    ...(judge ? ['--judge'] : []),
  ];
  const flags = shard ? `--resume --shard ${showShard(shard)}` : '--resume';
  return again.length > 0 ? `${flags} and the same ${listOf(again, 'and')}` : flags;
}

function progressPrinter(): (summary: unknown, progress: SweepProgress) => void {
  let due = 0;
  return (_, progress) => {
    if (performance.now() < due && progress.done < progress.total) return;
    due = performance.now() + PROGRESS_EVERY_MS;
    printProgress(showProgress(progress));
  };
}
