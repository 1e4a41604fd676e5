// The commands that make a new run.

import { setFlagsFromString } from 'node:v8';
import { isError } from '../base/text/finding';
import { SetupError } from '../base/text/setup-error';
import { suggestion } from '../base/text/suggest';
import { listOf } from '../base/text/wording';
import { showShard } from '../events/matrix';
import { jsonOfPlan } from '../formats/reports/json';
import type { ModelChoices } from '../models/access';
import { planRun } from '../runner/plan';
import { INJECTIONS, MODALITIES, type Selection } from '../suite/selection';
import { locateSuite, openSuite } from '../workflows/locate';
import { playPlan } from '../workflows/run';
import { estimate, jsonOfEstimate } from '../workflows/sweep/estimate';
import { prepareSweep, type SweepRequest } from '../workflows/sweep/prepare';
import { jsonOfSweep, runSweep } from '../workflows/sweep/sweep';
import { showBudget, showEstimate, showMatrix } from '../workflows/sweep/wording';
import { accessOf, cancellably, namesIn } from './access';
import { EXIT, printProgress } from './output';
import { runProgress, sweepProgress, withFindings } from './progress';
import { exitCodeOfRun, type Reply } from './reply';
import { showRun, sweepReport } from './results';

export const PLAY_COMMANDS = { run: runCommand, sweep: sweepCommand };

interface ShowFlags {
  metrics?: boolean;
  transcript?: boolean;
}

type ListFlags = Partial<Record<'task' | 'tag' | 'persona' | 'modality' | 'injection', string[]>>;

/** The flags that `run` and `sweep` share. */
interface PlayFlags extends ModelChoices, ShowFlags, ListFlags {
  suite?: string;
  trials?: number;
  concurrency?: number;
  seed?: number;
}

type SweepFlags = PlayFlags & Omit<SweepRequest, 'selection'> & { dryRun?: boolean };

async function runCommand(path: string | undefined, flags: PlayFlags): Promise<Reply> {
  const { loaded, selection, access } = await select(path, flags);
  const plan = await withFindings(loaded.dir, planRun(loaded, selection, access.signal));
  const { seed, concurrency } = flags;
  const run = await cancellably((signal) =>
    playPlan(plan, { ...access, signal, seed, concurrency, onEvent: runProgress() }),
  );
  return {
    json: () => jsonOfPlan(run, plan),
    text: () => showRun(run, { ...flags, dir: loaded.dir, plan }),
    exitCode: exitCodeOfRun(run, plan.findings.some(isError)),
  };
}

async function sweepCommand(path: string | undefined, flags: SweepFlags): Promise<Reply> {
  // Left alone, V8 lets garbage grow to several times what a sweep holds.
  setFlagsFromString('--heap-growing-percent=30');
  const { loaded, selection, access } = await select(path, flags);
  const { dir } = loaded;
  const sweep = await withFindings(dir, prepareSweep(loaded, { ...flags, selection }, access));
  const { plan, header, notices, budget } = sweep;
  const badInput = plan.findings.some(isError);
  notices.forEach(printProgress);
  const expected = await estimate(sweep, access.signal);
  const preview = [showMatrix(header), showEstimate(expected), showBudget(budget)].filter(Boolean);
  if (flags.dryRun) {
    const exitCode = badInput ? EXIT.badInput : EXIT.passed;
    return { json: () => jsonOfEstimate(sweep, expected), text: () => preview, exitCode };
  }
  preview.forEach(printProgress);
  const swept = await cancellably((signal) =>
    runSweep(sweep, { ...access, signal, onEpisode: sweepProgress() }),
  );
  const { run, stopped } = swept;
  if (stopped)
    printProgress(
      `The sweep stopped. ${stopped}\nWhat it finished is stored. Go on with ${resumeFlags(flags)}.`,
    );
  return {
    json: () => jsonOfSweep(sweep, swept),
    text: () => sweepReport(run, { dir, skipped: plan.skipped, metrics: flags.metrics }),
    exitCode: exitCodeOfRun(run, badInput),
  };
}

/** The selection and the seed come from the stored sweep, but these do not. */
function resumeFlags({ shard, model, baseUrl, judge }: SweepFlags): string {
  const given = { '--model': model, '--base-url': baseUrl, '--judge': judge };
  const again = Object.entries(given).flatMap(([flag, value]) => (value ? flag : []));
  const flags = shard ? `--resume --shard ${showShard(shard)}` : '--resume';
  return again.length > 0 ? `${flags} and the same ${listOf(again, 'and')}` : flags;
}

async function select(path: string | undefined, flags: PlayFlags) {
  const { dir, within } = locateSuite(path ?? flags.suite);
  const access = accessOf(flags);
  const loaded = await openSuite(dir, access);
  const isTask = (value: string) => loaded.tasks.some(({ id }) => id === value);
  // An id may itself hold a comma.
  const listed = (values?: string[]) =>
    values?.flatMap((value) => (isTask(value) ? value : namesIn([value])));
  const among = <Name extends string>(flag: 'modality' | 'injection', known: readonly Name[]) =>
    listed(flags[flag])?.map((typed) => {
      const name = known.find((one) => one === typed.toLowerCase());
      if (!name) throw new SetupError(`Unknown ${flag} "${typed}". ${suggestion(typed, known)}`);
      return name;
    });
  const selection: Selection = {
    within,
    tasks: listed(flags.task),
    tags: listed(flags.tag),
    personas: listed(flags.persona),
    modalities: among('modality', MODALITIES),
    injections: among('injection', INJECTIONS),
    trials: flags.trials,
  };
  return { loaded, selection, access };
}
