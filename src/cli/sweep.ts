import { setFlagsFromString } from 'node:v8';
import { isError } from '../base/text/finding';
import { listOf } from '../base/text/wording';
import { type Shard, showShard } from '../events/matrix';
import { jsonOfPlan } from '../formats/reports/json';
import { environmentKeys } from '../models/environment-keys';
import { ReplyCache } from '../store/reply-cache';
import { estimate } from '../workflows/sweep/estimate';
import { prepareSweep } from '../workflows/sweep/prepare';
import { type SweepProgress, showProgress } from '../workflows/sweep/progress';
import { runSweep } from '../workflows/sweep/sweep';
import { showBudget, showEstimate, showMatrix } from '../workflows/sweep/wording';
import { EXIT } from './exit-codes';
import { printJson, printProgress, printResult } from './output';
import { cancellably } from './record';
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
  const { loaded, selection, overrides } = await select(path, flags);
  const never = new AbortController().signal;
  const sweep = await withFindings(
    loaded.dir,
    prepareSweep(loaded, { ...flags, selection }, overrides, never),
    ({ plan }) => plan,
  );
  const { plan, header, notices } = sweep;
  const badInput = plan.findings.some(isError);
  for (const notice of notices) printProgress(notice);
  const cache = await ReplyCache.open(loaded.dir);
  try {
    const expected = await estimate(sweep, cache, never);
    const preview = [showMatrix(header), showEstimate(expected), showBudget(sweep.budget)].filter(
      Boolean,
    );
    if (flags.dryRun) {
      const { skipped, findings } = plan;
      if (flags.json)
        printJson({
          dryRun: true,
          offline: header.offline,
          ...expected,
          skipped,
          notices,
          findings,
        });
      else printResult(preview);
      return badInput ? EXIT.badInput : EXIT.passed;
    }
    for (const line of preview) printProgress(line);
    const { run, stopped, calls, cost } = await cancellably((signal) =>
      runSweep(sweep, {
        overrides,
        keys: environmentKeys,
        signal,
        cache,
        notify: printProgress,
        onEpisode: progressPrinter(),
      }),
    );
    if (stopped)
      printProgress(
        `The sweep stopped. ${stopped}\nWhat it finished is stored. Go on with ${resumeFlags(flags)}.`,
      );
    if (flags.json) printJson({ ...jsonOfPlan(run, plan), stopped, spent: { calls, cost } });
    else
      printResult(
        sweepReport(run, { dir: loaded.dir, skipped: plan.skipped, metrics: flags.metrics }),
      );
    return exitCodeOf(run, badInput);
  } finally {
    cache.close();
  }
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
